#include "ui/wall_view.h"

#include <fmt/core.h>

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "ui/warp_editor.h"
#include "ui/widgets.h"
#include "wall/arrange.h"
#include "wall/warp.h"

namespace mullion::ui {
namespace {

struct Box {
  ImVec2 min;
  ImVec2 max;

  /// On whole pixels, and at least one across.
  explicit Box(const Rect& rect)
      : min(std::round(static_cast<float>(rect.left)), std::round(static_cast<float>(rect.top))),
        max(std::max(std::round(static_cast<float>(rect.right())), min.x + 1),
            std::max(std::round(static_cast<float>(rect.bottom())), min.y + 1)) {}

  [[nodiscard]] Size in_framebuffer() const {
    const float density = ImGui::GetIO().DisplayFramebufferScale.x;
    return {static_cast<int>(std::ceil((max.x - min.x) * density)),
            static_cast<int>(std::ceil((max.y - min.y) * density))};
  }
};

std::string note_on(const Workspace& workspace, std::size_t index) {
  const Controls& controls = workspace.session.controls();
  const std::vector<Binding>& bindings = workspace.session.outputs().bindings();
  const Binding::State state =
      index < bindings.size() ? bindings[index].state : Binding::State::kWindow;
  if (controls.dark_screens()[index]) return " (dark)";
  if (controls.bypassed[index]) return " (bypassed)";
  if (state == Binding::State::kWaiting) return " (no monitor)";
  if (state == Binding::State::kReplaced) return " (uncalibrated)";
  const Screen& screen = workspace.wall().screens[index];
  if (state == Binding::State::kElsewhere)
    return legible(fmt::format(" ({}){}", describe(bindings[index], screen),
                               is_calibrated(screen) ? " •" : ""));
  if (is_matched(screen) && controls.hides_match) return " (match hidden)";
  if (is_simulated(screen)) return is_calibrated(screen) ? " (simulated) •" : " (simulated)";
  if (is_matched(screen)) return is_calibrated(screen) ? " (matched) •" : " (matched)";
  return is_calibrated(screen) ? " •" : "";
}

void draw_tag(const Workspace& workspace, std::size_t index, const Box& box) {
  const WithFont font(Font::kSmall);
  const std::string label =
      legible(workspace.wall().screens[index].name).append(note_on(workspace, index));
  const ImVec2 padding(px(7), px(2));
  const ImVec2 corner = box.min + ImVec2(px(6), px(6));
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(box.min, box.max, true);
  draw.AddRectFilled(corner, corner + ImGui::CalcTextSize(label.c_str()) + padding + padding,
                     workspace.selection[index] ? kAccentFill : IM_COL32(22, 22, 22, 200), px(3));
  draw.AddText(corner + padding, kText, label.c_str());
  draw.PopClipRect();
}

/// Overlapping projectors add their light, and the framebuffer can do the same.
void add_light(const ImDrawList* /*list*/, const ImDrawCmd* /*command*/) {
  glEnable(GL_FRAMEBUFFER_SRGB);
  glBlendFunc(GL_ONE, GL_ONE);
}

void cover_light(const ImDrawList* /*list*/, const ImDrawCmd* /*command*/) {
  glEnable(GL_FRAMEBUFFER_SRGB);
  glBlendFunc(GL_ONE, GL_ZERO);
}

void stop_using_light(const ImDrawList* /*list*/, const ImDrawCmd* /*command*/) {
  glDisable(GL_FRAMEBUFFER_SRGB);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

}  // namespace

ImVec2 WallView::Camera::to_panel(Pair on_wall) const {
  return {static_cast<float>(origin[0] + zoom * on_wall[0]),
          static_cast<float>(origin[1] + zoom * on_wall[1])};
}

Rect WallView::Camera::to_panel(const Rect& on_wall) const {
  return {origin[0] + zoom * on_wall.left, origin[1] + zoom * on_wall.top, zoom * on_wall.width,
          zoom * on_wall.height};
}

/// As the audience sees it: turned with the panel, and with the warp undone by the wall.
void WallView::draw_picture(const Screen& screen, const Rect& place, ImTextureID texture) const {
  const Hanging hanging(screen, place);
  const Warp warp(screen);
  const int cells = is_warped(screen) ? 12 : 1;
  const auto [width, height] = screen.resolution;
  for (int cell = 0; cell < cells * cells; ++cell) {
    std::array<ImVec2, 4> corners;
    std::array<ImVec2, 4> texels;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const int column = cell % cells + (corner == 1 || corner == 2 ? 1 : 0);
      const int row = cell / cells + (corner >= 2 ? 1 : 0);
      const Pair in_picture{1.0 * width * column / cells, 1.0 * height * row / cells};
      const Pair in_raster = warp.to_raster(in_picture);
      corners.at(corner) = camera_.to_panel(hanging.to_wall(in_picture));
      texels.at(corner) = {static_cast<float>(in_raster[0] / width),
                           static_cast<float>(1 - in_raster[1] / height)};
    }
    ImGui::GetWindowDrawList()->AddImageQuad(texture, corners[0], corners[1], corners[2],
                                             corners[3], texels[0], texels[1], texels[2],
                                             texels[3]);
  }
}

void WallView::draw_pictures(const Workspace& workspace, const Layout& layout) {
  const Wall& wall = workspace.wall();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  std::vector<Size> sizes;
  for (const Rect& place : layout.screens) {
    const Box box(camera_.to_panel(place));
    draw.AddRectFilled(box.min - ImVec2(px(3), px(3)), box.max + ImVec2(px(3), px(3)),
                       IM_COL32_BLACK, px(2));
    const Screen& screen = wall.screens[sizes.size()];
    Size size = box.in_framebuffer();
    if (screen.is_turned_sideways()) std::swap(size.width, size.height);
    sizes.push_back({std::min(size.width, screen.resolution.width),
                     std::min(size.height, screen.resolution.height)});
  }
  const bool as_light = has_blends(wall);
  previews_.refresh(sizes, as_light, workspace.session.controls().overlays.looks);
  for (const bool blends : {true, false}) {
    if (as_light) draw.AddCallback(blends ? add_light : cover_light, nullptr);
    for (std::size_t index = 0; index < wall.screens.size(); ++index) {
      const auto texture = previews_.of(index);
      if (texture && wall.screens[index].blend == blends)
        draw_picture(wall.screens[index], layout.screens[index], *texture);
    }
  }
  if (as_light) draw.AddCallback(stop_using_light, nullptr);
}

void WallView::handle_pointer(Workspace& workspace, const Layout& layout, std::size_t index) {
  const Box box(camera_.to_panel(layout.screens[index]));
  ImGui::SetCursorScreenPos(box.min);
  ImGui::PushID(static_cast<int>(index));
  const bool is_clicked = ImGui::InvisibleButton("screen", box.max - box.min);
  ImGui::PopID();
  locate("Screen " + workspace.wall().screens[index].name);
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::GetWindowDrawList()->AddRect(
      box.min, box.max, ImGui::IsItemHovered() ? kFaintText : IM_COL32(128, 128, 128, 70));
  if (is_clicked && !dragged_from_) {
    if (!io.KeyCtrl && !io.KeyShift) workspace.selection.reset();
    workspace.selection.flip(index);
  }
  if (workspace.tab != Tab::kLayout || !ImGui::IsItemActive() ||
      !ImGui::IsMouseDragging(ImGuiMouseButton_Left))
    return;

  if (!dragged_from_) dragged_from_ = layout.screens[index];
  workspace.selection = ScreenSet().set(index);
  const ImVec2 way = ImGui::GetMouseDragDelta();
  const Pair wanted{dragged_from_->left + way.x / camera_.zoom,
                    dragged_from_->top + way.y / camera_.zoom};
  Wall moved = pinned_down(workspace.wall());
  Layout before = layout;  // its gaps must be the wall's, not those that the drag makes
  before.screens[index] = *dragged_from_;
  moved.screens[index].position =
      snapped_position(before, index, wanted, io.KeyShift ? 0 : px(9) / camera_.zoom);
  workspace.replace([&] { return moved; });
}

/// By its lower right corner, in proportion.
void WallView::handle_resize(Workspace& workspace, const Layout& layout, std::size_t index) {
  const ImVec2 corner = Box(camera_.to_panel(layout.screens[index])).max;
  const ImVec2 reach(px(7), px(7));
  ImGui::SetCursorScreenPos(corner - reach);
  ImGui::InvisibleButton("resize", reach + reach);
  locate("Resize");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNWSE);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return;
  if (!dragged_from_) dragged_from_ = layout.screens[index];
  const ImVec2 way = ImGui::GetMouseDragDelta();
  const double growth = std::max(
      0.05, 1 + (way.x + way.y) / camera_.zoom / (dragged_from_->width + dragged_from_->height));
  Wall resized = pinned_down(workspace.wall());
  resized.screens[index].size = {rounded_length(dragged_from_->width * growth),
                                 rounded_length(dragged_from_->height * growth)};
  workspace.replace([&] { return resized; });
}

void WallView::draw_wall(Workspace& workspace, const Rect& room) {
  const Layout layout = lay_out(workspace.wall());
  if (!dragged_from_) {
    // While arranging, there is room around the wall to drag to.
    const double margin = workspace.tab == Tab::kLayout ? 0.12 : 0;
    const Rect inner{room.left + margin * room.width, room.top + margin * room.height,
                     (1 - 2 * margin) * room.width, (1 - 2 * margin) * room.height};
    const Rect frame = fit_into(inner, layout.bounds.width, layout.bounds.height, Fit::kContain);
    const double zoom = frame.width / layout.bounds.width;
    camera_ = {{frame.left - zoom * layout.bounds.left, frame.top - zoom * layout.bounds.top},
               zoom};
  }
  draw_pictures(workspace, layout);

  // Of items that overlap, ImGui gives the pointer to the first.
  const std::vector<std::size_t> selected = workspace.selected();
  const bool can_resize = workspace.tab == Tab::kLayout && selected.size() == 1;
  if (can_resize) handle_resize(workspace, layout, selected.front());
  for (std::size_t index = layout.screens.size(); index-- > 0;)
    handle_pointer(workspace, layout, index);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_from_.reset();

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (std::size_t index = 0; index < layout.screens.size(); ++index) {
    const Box box(camera_.to_panel(layout.screens[index]));
    if (!previews_.of(index))
      draw.AddRectFilled(box.min + ImVec2(1, 1), box.max - ImVec2(1, 1),
                         IM_COL32(255, 255, 255, 16));
    draw_tag(workspace, index, box);
    if (!workspace.selection[index]) continue;
    draw.AddRect(box.min - ImVec2(1, 1), box.max + ImVec2(1, 1), kAccent, 0, 0, px(2));
    if (can_resize)
      draw.AddRectFilled(box.max - ImVec2(px(5), px(5)), box.max + ImVec2(px(5), px(5)), kAccent,
                         px(2));
  }
}

void WallView::draw_raster(Workspace& workspace, const Rect& room) {
  const std::size_t index = workspace.selected().front();
  const Size resolution = workspace.wall().screens[index].resolution;
  const Rect inner{room.left + px(16), room.top + px(16), room.width - px(32),
                   room.height - px(32)};
  const Rect frame = fit_into(inner, resolution.width, resolution.height, Fit::kContain);
  const Box box(frame);
  std::vector<Size> sizes(workspace.wall().screens.size());
  sizes[index] = box.in_framebuffer();
  previews_.refresh(sizes, false);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  if (const auto texture = previews_.of(index))
    draw.AddImage(*texture, box.min, box.max, {0, 1}, {1, 0});
  draw.AddRect(box.min, box.max, kHovered);
  draw_warp_handles(workspace, frame);
}

void WallView::draw(Workspace& workspace, ImVec2 size) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Rect room{corner.x + px(12), corner.y + px(8), size.x - px(24), size.y - px(18)};
  if (room.width < px(40) || room.height < px(40)) return;
  ImGui::PushClipRect(corner, corner + size, true);
  if (workspace.tab == Tab::kWarp && !workspace.selected().empty()) {
    draw_raster(workspace, room);
  } else {
    draw_wall(workspace, room);
  }
  ImGui::PopClipRect();
}

}  // namespace mullion::ui
