#include <fmt/core.h>

#include "ui/actions.h"
#include "ui/views.h"

namespace mullion::ui {

void draw_toolbar(Workspace& workspace) {
  Session& session = workspace.session;
  const float group_gap = px(20);
  ImGui::AlignTextToFramePadding();
  text("Mullion", kText, Font::kBold);
  for (const std::string_view label : {"Open…", "Save", "Save as…", "Undo", "Redo"}) {
    ImGui::SameLine(0, label == "Open…" || label == "Undo" ? group_gap : -1);
    action_button(workspace, action(label));
  }

  const FrameLog* recording = session.recording();
  const float right_group = ImGui::GetWindowWidth() - px(recording != nullptr ? 420 : 300);
  const Document& document = session.document();
  const std::string name =
      document.path().empty() ? "Untitled wall" : document.path().filename().string();
  ImGui::SameLine(0, group_gap);
  fitted_text(name, right_group - ImGui::GetCursorPosX() - px(90), kFaintText);
  explain(document.path().string());
  if (document.has_unsaved_edits()) {
    ImGui::SameLine();
    text("• unsaved", kAccent);
  }

  ImGui::SameLine(right_group);
  action_switch(workspace, action("Outputs"), session.controls().shows_outputs);
  const float shortcuts =
      ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x - button_width("Shortcuts");
  const std::string_view record = recording != nullptr ? "Stop recording" : "Record";
  const float record_left = shortcuts - ImGui::GetStyle().ItemSpacing.x - button_width(record);
  if (recording != nullptr) {
    text_ending_at(record_left - px(8), fmt::format("{} rows", recording->rows_written()), kAlarm);
    explain(recording->path().string());
  }
  ImGui::SameLine(record_left);
  action_button(workspace, action("Record"), recording != nullptr ? IM_COL32(160, 52, 48, 255) : 0,
                record);
  ImGui::SameLine(shortcuts);
  action_button(workspace, action("Shortcuts"));
}

}  // namespace mullion::ui
