#include <fmt/core.h>

#include "ui/actions.h"
#include "ui/parameter_rows.h"
#include "ui/views.h"
#include "wall/arrange.h"

namespace mullion::ui {
namespace {

void draw_place(Workspace& workspace, std::size_t index) {
  const Wall pinned = pinned_down(workspace.wall());
  for (const std::string_view key : {"position", "size"}) {
    const Parameter& parameter = find_parameter(Scope::kScreen, key);
    row_label(parameter.label, parameter.help);
    const Numbers numbers =
        std::get<Numbers>(parameter.member.get(pinned, index).value_or(Numbers{}));
    if (const auto typed = number_fields(parameter.label, numbers, parameter.range)) {
      workspace.replace([&] {
        return applied(pinned, {{pinned.screens[index].name, std::string(key), *typed}});
      });
    }
  }
}

void draw_rotation(Workspace& workspace, std::size_t index) {
  const Parameter& parameter = find_parameter(Scope::kScreen, "rotation");
  row_label(parameter.label, parameter.help);
  for (const int rotation : {0, 90, 180, 270}) {
    if (rotation > 0) ImGui::SameLine(0, px(4));
    if (button({fmt::format("{}°", rotation), parameter.help},
               workspace.wall().screens[index].rotation == rotation ? kAccentFill : 0)) {
      workspace.replace([&] { return with_screen_turned(workspace.wall(), index, rotation); });
    }
  }
}

}  // namespace

void draw_layout_tab(Workspace& workspace) {
  if (button({"Template…", "Start again from a grid of panels or projectors."}))
    workspace.new_wall.emplace();
  ImGui::SameLine();
  if (button({"From monitors", "Start again with one screen on each connected monitor."})) {
    workspace.replace_screens([&] { return screens_from(workspace.session.outputs().monitors()); });
  }
  action_button(workspace, action("Add screen"));
  ImGui::SameLine();
  action_button(workspace, action("Remove"));
  const Layout layout = lay_out(workspace.wall());
  wrapped_text(
      fmt::format("Content of {:.0f} × {:.0f} fits this wall best.",
                  layout.bounds.width * layout.density, layout.bounds.height * layout.density),
      kFaintText);
  if (has_blends(workspace.wall()))
    wrapped_text("Screens overlap, and are blended there.", kFaintText);
  ImGui::Separator();

  if (!draw_selection_header(workspace)) return;
  const CompactRows compact;
  const std::vector<std::size_t> selected = workspace.selected();
  if (selected.size() == 1) draw_parameter(workspace, "name");
  draw_parameter(workspace, "resolution");
  if (selected.size() == 1) {
    draw_place(workspace, selected.front());
    draw_rotation(workspace, selected.front());
  }
  draw_parameter(workspace, "flip");
  ImGui::Spacing();
  wrapped_text(
      "Drag a screen to move it, and its corner to resize it. It snaps to the others unless you "
      "hold Shift. Gaps are bezels, and overlaps are blended.",
      kFaintText, Font::kSmall);
}

}  // namespace mullion::ui
