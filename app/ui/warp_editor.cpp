#include "ui/warp_editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/parameter_rows.h"
#include "wall/warp.h"

namespace mullion::ui {
namespace {

constexpr double kNudgePixels = 0.25;
constexpr double kFineShare = 0.1;

const Screen& edited_screen(const Workspace& workspace) {
  return workspace.wall().screens[workspace.selected().front()];
}

/// x and y for each handle.
Numbers offsets_of(const Workspace& workspace) {
  const Screen& screen = edited_screen(workspace);
  if (!workspace.edits_mesh) return {screen.corners.begin(), screen.corners.end()};
  return screen.mesh.empty() ? Numbers(2 * screen.mesh_points.area()) : screen.mesh;
}

Pair offset_of_handle(const Workspace& workspace) {
  const Numbers offsets = offsets_of(workspace);
  return {offsets.at(2 * workspace.handle), offsets.at(2 * workspace.handle + 1)};
}

/// A dragged corner stops where the picture would fold; a typed one is refused with the reason.
void set_handle(Workspace& workspace, Pair offset) {
  Numbers offsets = offsets_of(workspace);
  for (std::size_t axis = 0; axis < 2; ++axis)
    offsets.at(2 * workspace.handle + axis) = std::round(offset[axis] * 100) / 100 + 0.0;
  Screen moved = edited_screen(workspace);
  if (!workspace.edits_mesh) std::ranges::copy(offsets, moved.corners.begin());
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || is_convex(pinned_corners(moved)))
    workspace.edit({{moved.name, workspace.edits_mesh ? "mesh" : "corners", offsets}});
}

void keep_handle_valid(Workspace& workspace) {
  workspace.handle = std::min(workspace.handle, offsets_of(workspace).size() / 2 - 1);
}

/// The mesh's lines, or with the corners only the picture's edge.
void draw_outline(const Workspace& workspace, const std::function<ImVec2(Pair)>& on_panel) {
  constexpr int kPieces = 48;
  const Screen& screen = edited_screen(workspace);
  const Warp warp(screen);
  const Size lines = workspace.edits_mesh ? screen.mesh_points : Size{2, 2};
  for (const bool is_row : {true, false}) {
    const int count = is_row ? lines.height : lines.width;
    for (int line = 0; line < count; ++line) {
      for (int piece = 0; piece <= kPieces; ++piece) {
        Pair share{1.0 * piece / kPieces, 1.0 * line / (count - 1)};
        if (!is_row) std::swap(share[0], share[1]);
        ImGui::GetWindowDrawList()->PathLineTo(on_panel(warp.to_raster(
            {share[0] * screen.resolution.width, share[1] * screen.resolution.height})));
      }
      ImGui::GetWindowDrawList()->PathStroke(kAccent, 0, px(1));
    }
  }
}

}  // namespace

std::vector<Handle> warp_handles(const Workspace& workspace) {
  Screen screen = edited_screen(workspace);
  const Warp warp(screen);
  if (!workspace.edits_mesh) screen.mesh_points = {2, 2};
  std::vector<Handle> handles;
  for (int index = 0; std::cmp_less(index, screen.mesh_points.area()); ++index)
    handles.push_back({warp.to_raster(mesh_point(screen, index))});
  if (!workspace.edits_mesh) std::swap(handles[2], handles[3]);  // corners go clockwise
  if (workspace.handle < handles.size()) handles[workspace.handle].is_selected = true;
  return handles;
}

void draw_warp_handles(Workspace& workspace, const Rect& frame) {
  // The pointer's whole way is kept, so that rounding does not add up over a drag.
  static Pair dragged;
  keep_handle_valid(workspace);
  const double zoom = frame.width / edited_screen(workspace).resolution.width;
  const auto on_panel = [&](Pair at) {
    return ImVec2(static_cast<float>(frame.left + at[0] * zoom),
                  static_cast<float>(frame.top + at[1] * zoom));
  };
  draw_outline(workspace, on_panel);

  const ImGuiIO& io = ImGui::GetIO();
  const std::vector<Handle> handles = warp_handles(workspace);
  for (std::size_t index = 0; index < handles.size(); ++index) {
    // One that is far off the raster waits at its edge, where it can be grabbed.
    const Pair& place = handles[index].place;
    const double margin = px(16) / zoom;
    const ImVec2 middle = on_panel({std::clamp(place[0], -margin, frame.width / zoom + margin),
                                    std::clamp(place[1], -margin, frame.height / zoom + margin)});
    const ImVec2 reach(px(9), px(9));
    ImGui::SetCursorScreenPos(middle - reach);
    const std::string name = fmt::format("Handle {}", index + 1);
    ImGui::InvisibleButton(name.c_str(), reach + reach);
    locate(name);
    if (ImGui::IsItemActivated()) {
      workspace.handle = index;
      dragged = offset_of_handle(workspace);
    } else if (ImGui::IsItemActive() && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
      const double speed = (io.KeyShift ? kFineShare : 1) / zoom;
      dragged = {dragged[0] + io.MouseDelta.x * speed, dragged[1] + io.MouseDelta.y * speed};
      set_handle(workspace, dragged);
    }
    ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(ImGui::IsItemHovered() ? 8 : 7),
                                                IM_COL32_BLACK);
    ImGui::GetWindowDrawList()->AddCircleFilled(middle, px(ImGui::IsItemHovered() ? 6 : 5),
                                                handles[index].is_selected ? kAccent : kText);
  }
  if (workspace.nudge == std::array{0, 0}) return;
  const Pair offset = offset_of_handle(workspace);
  set_handle(workspace, {offset[0] + kNudgePixels * workspace.nudge[0],
                         offset[1] + kNudgePixels * workspace.nudge[1]});
}

void draw_warp_tab(Workspace& workspace) {
  if (workspace.selected().size() > 1)
    workspace.selection = ScreenSet().set(workspace.selected().front());
  if (!draw_selection_header(workspace)) return;
  const Screen screen = edited_screen(workspace);
  const CompactRows compact;
  row_label("Screen", "The one to warp. N goes to the next.");
  std::vector<Option> names;
  for (const Screen& each : workspace.wall().screens) names.push_back({each.name});
  if (const auto picked = choice({"Warped screen"}, ImGui::GetContentRegionAvail().x, names,
                                 workspace.selected().front())) {
    workspace.selection = ScreenSet().set(*picked);
  }
  row_label("Move", "Set the corners first, and use the mesh for what is left.");
  if (button({"Corners"}, workspace.edits_mesh ? 0 : kAccentFill)) workspace.edits_mesh = false;
  ImGui::SameLine(0, px(4));
  if (button({"Mesh points"}, workspace.edits_mesh ? kAccentFill : 0)) workspace.edits_mesh = true;
  keep_handle_valid(workspace);

  const Parameter& points = find_parameter(Scope::kScreen, "mesh_points");
  row_label(points.label, points.help);
  if (const auto typed = number_fields(
          points.label, {1.0 * screen.mesh_points.width, 1.0 * screen.mesh_points.height},
          points.range)) {
    const Size wanted{static_cast<int>((*typed)[0]), static_cast<int>((*typed)[1])};
    workspace.edit(
        {{screen.name, "mesh_points", *typed},
         {screen.name, "mesh", has_mesh(screen) ? resampled_mesh(screen, wanted) : Numbers{}}});
    keep_handle_valid(workspace);
  }
  row_label("Handle, px", "How far the selected handle has been moved.");
  const Pair offset = offset_of_handle(workspace);
  if (const auto typed = number_fields("Handle", {offset[0], offset[1]}, {-kMaxSide, kMaxSide}))
    set_handle(workspace, {(*typed)[0], (*typed)[1]});
  draw_parameter(workspace, "crop");
  ImGui::Spacing();

  if (button({"Reset corners"})) workspace.edit({{screen.name, "corners", Numbers(8)}});
  ImGui::SameLine();
  if (button({"Reset mesh"})) workspace.edit({{screen.name, "mesh", Numbers{}}});
  const Pattern& grid = find_pattern("alignment");
  const Pattern*& pattern = workspace.session.controls().pattern;
  if (switch_control({"Show the alignment grid", grid.help}, pattern == &grid))
    pattern = pattern == &grid ? nullptr : &grid;
  ImGui::Spacing();
  wrapped_text(
      "Drag a handle, finely with Shift. The arrow keys move it a quarter of a pixel, or ten times "
      "that with Shift, and H selects the next. The handles show on the output too, and the keys "
      "work there.",
      kFaintText, Font::kSmall);
}

}  // namespace mullion::ui
