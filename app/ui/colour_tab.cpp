#include <algorithm>

#include "ui/actions.h"
#include "ui/parameter_rows.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

void draw_group(Workspace& workspace, Group group, std::string_view title) {
  const auto is_blurred = [&](std::size_t screen) {
    return workspace.wall().screens[screen].blur > 0;
  };
  heading(title);
  for (const Parameter& parameter : parameters()) {
    if (parameter.group != group) continue;
    ImGui::BeginDisabled(parameter.key == "sharpen" &&
                         std::ranges::all_of(workspace.selected(), is_blurred));
    draw_parameter(workspace, parameter);
    ImGui::EndDisabled();
  }
}

}  // namespace

void draw_colour_tab(Workspace& workspace) {
  if (!draw_selection_header(workspace)) return;
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  for (const std::string_view label : {"Copy", "Paste", "Reset"}) {
    action_button(workspace, action(label));
    ImGui::SameLine();
  }
  ImGui::SameLine(right - px(86));
  const ScreenSet bypassed = workspace.session.controls().bypassed;
  action_switch(workspace, action("Bypass"),
                (bypassed & workspace.selection) == workspace.selection);

  const CompactRows compact;
  draw_group(workspace, Group::kWhite, "WHITE");
  draw_group(workspace, Group::kTone, "TONE");
  draw_group(workspace, Group::kDetail, "DETAIL");
  draw_group(workspace, Group::kDisplay, "DISPLAY");
}

}  // namespace mullion::ui
