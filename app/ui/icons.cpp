#include "ui/icons.h"

namespace mullion::ui {
namespace {

void draw_icon(Icon icon, ImVec2 middle, ImU32 colour) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float way =
      icon == Icon::kPrevious || icon == Icon::kStepBack || icon == Icon::kUp ? -1 : 1;
  const auto at = [&](float x, float y) { return middle + ImVec2(px(x), px(y)); };
  const auto stroke = [&](std::initializer_list<ImVec2> points) {
    draw.AddPolyline(points.begin(), static_cast<int>(points.size()), colour, 0, px(2));
  };
  switch (icon) {
    case Icon::kPlay: draw.AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), colour); break;
    case Icon::kPause:
      draw.AddRectFilled(at(-4, -5), at(-1, 5), colour);
      draw.AddRectFilled(at(1, -5), at(4, 5), colour);
      break;
    case Icon::kPrevious:
    case Icon::kNext:
      draw.AddTriangleFilled(at(-5 * way, -5 * way), at(3 * way, 0), at(-5 * way, 5 * way), colour);
      stroke({at(4 * way, -5), at(4 * way, 5)});
      break;
    case Icon::kStepBack:
    case Icon::kStepForward: stroke({at(-2 * way, -4), at(2 * way, 0), at(-2 * way, 4)}); break;
    case Icon::kUp:
    case Icon::kDown: stroke({at(-4, -2 * way), at(0, 2 * way), at(4, -2 * way)}); break;
    case Icon::kCross:
      stroke({at(-4, -4), at(4, 4)});
      stroke({at(-4, 4), at(4, -4)});
      break;
  }
}

}  // namespace

bool icon_button(const Control& control, Icon icon) {
  return as_control(control, [icon] {
    const ImVec2 size(px(30), ImGui::GetFrameHeight());
    const ImVec2 middle = ImGui::GetCursorScreenPos() + ImVec2(size.x / 2, size.y / 2);
    const bool is_pressed = ImGui::Button("##icon", size);
    draw_icon(icon, middle, ImGui::GetColorU32(kText));
    return is_pressed;
  });
}

}  // namespace mullion::ui
