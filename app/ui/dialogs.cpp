#include <fmt/core.h>

#include "ui/actions.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

void draw_unsaved_edits(Workspace& workspace) {
  const Dialog dialog("Save the wall first?", workspace.awaiting_settlement != nullptr, px(400));
  if (!dialog) return;
  wrapped_text("It has changes that are not in a file yet.", kFaintText);
  ImGui::Spacing();
  const auto take_step = [&] { return std::exchange(workspace.awaiting_settlement, nullptr); };
  if (button({"Save changes"}, kAccentFill)) attempt([&] { workspace.save(take_step()); });
  ImGui::SameLine();
  if (button({"Discard changes"})) attempt(take_step());
  ImGui::SameLine();
  if (button({"Cancel"})) take_step();
}

void draw_leftover(Workspace& workspace) {
  Autosave& autosave = workspace.session.autosave();
  const Dialog dialog("Restore unsaved changes?", autosave.has_leftovers(), px(440));
  if (!dialog) return;
  wrapped_text("This wall had changes that were not saved when Mullion last ended.", kFaintText);
  ImGui::Spacing();
  if (button({"Restore", "Bring them back. Undo takes them away again."}, kAccentFill))
    autosave.restore_leftovers(workspace.session.document());
  ImGui::SameLine();
  if (button({"Discard them"})) autosave.discard_leftovers();
  ImGui::SameLine();
  if (button({"Not now", "Keep them for the next start."})) autosave.ignore_leftovers();
}

void draw_shortcuts(Workspace& workspace) {
  const Dialog dialog("Shortcuts", workspace.shows_shortcuts, px(760));
  if (!dialog) return;
  std::vector<std::pair<std::string_view, std::string_view>> lines;
  for (const Action& each : actions()) lines.emplace_back(each.shortcut, each.label);
  lines.insert(lines.end(), {{"F11", "Full screen, in an output"},
                             {"Ctrl+click", "Add a screen to the selection"},
                             {"Shift+drag", "Move a slider finely"},
                             {"← →", "Step a slider, or a warp's handle"},
                             {"Shift+← →", "Step it by ten"},
                             {"Double-click", "Reset a slider"}});
  const std::size_t rows = (lines.size() + 1) / 2;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t index = row; index < lines.size(); index += rows) {
      const float left = px(index == row ? 20 : 370);
      if (index != row) ImGui::SameLine(left);
      text(lines[index].first, kAccent);
      ImGui::SameLine(left + px(110));
      text(lines[index].second);
    }
  }
  ImGui::Spacing();
  if (button({"Close"})) workspace.shows_shortcuts = false;
}

void draw_comparison_result(const ComparisonResult& result) {
  const auto row = [](std::string_view label, const std::array<std::string, 3>& cells,
                      ImU32 colour) {
    text(label, kFaintText);
    text_ending_at(px(250), cells[0], colour);
    text_ending_at(px(350), cells[1], colour);
    text_ending_at(px(460), cells[2], colour == kText ? kAccent : colour,
                   colour == kText ? Font::kBold : Font::kRegular);
  };
  const auto timed_row = [&](std::string_view label, double ComparisonResult::Side::* time) {
    row(label,
        {fmt::format("{:.3f} ms", result.cuda.*time), fmt::format("{:.3f} ms", result.cpu.*time),
         fmt::format("{:.1f}×", result.cpu.*time / result.cuda.*time)},
        kText);
  };
  row("", {"CUDA", "CPU", "Speed-up"}, kFaintText);
  timed_row("Kernel alone", &ComparisonResult::Side::kernel_ms);
  timed_row("With transfers", &ComparisonResult::Side::with_transfers_ms);
  locate("Comparison result");
  ImGui::Separator();
  text("Largest pixel difference", kFaintText);
  text_ending_at(px(460), fmt::format("{} of 255", result.largest_difference));
  ImGui::Spacing();
  wrapped_text(
      fmt::format("Medians of {} equal frames on each, after {} to warm up. Transfers are a "
                  "fresh upload, and getting the result into the textures.",
                  Comparison::kTimedFrames, Comparison::kWarmUpFrames),
      kFaintText, Font::kSmall);
}

void draw_comparison(Workspace& workspace) {
  const Dialog dialog("CUDA against the CPU", workspace.shows_comparison, px(480));
  if (!dialog) return;
  const EngineStatus& status = workspace.session.status();
  if (status.comparison) {
    draw_comparison_result(*status.comparison);
  } else if (status.cuda) {
    ImGui::ProgressBar(status.comparison_progress.value_or(0), {-1, px(8)}, "");
  } else {
    wrapped_text("CUDA is not available: " + status.cuda_problem, kAlarm);
  }
  ImGui::Spacing();
  if (button({"Close"})) workspace.shows_comparison = false;
}

}  // namespace

void draw_dialogs(Workspace& workspace) {
  // One at a time: ImGui would close and reopen two of them for ever.
  if (workspace.is_asking()) workspace.shows_shortcuts = false;
  if (workspace.is_asking() || workspace.shows_shortcuts) workspace.shows_comparison = false;
  if (workspace.is_asking() || workspace.shows_shortcuts || workspace.shows_comparison)
    workspace.matching.shows_report = false;
  draw_match_report(workspace);
  draw_template_dialog(workspace);
  draw_comparison(workspace);
  draw_shortcuts(workspace);
  workspace.picker.draw();
  draw_unsaved_edits(workspace);
  draw_leftover(workspace);
}

}  // namespace mullion::ui
