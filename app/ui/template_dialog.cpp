#include <cmath>

#include "ui/parameter_rows.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

void size_row(std::string_view label, std::string_view help, Size& size, int most) {
  row_label(label, help);
  if (const auto typed =
          number_fields(label, {1.0 * size.width, 1.0 * size.height}, {1, 1.0 * most})) {
    size = {static_cast<int>((*typed)[0]), static_cast<int>((*typed)[1])};
  }
}

void number_row(std::string_view label, std::string_view help, double& number, Range range) {
  row_label(label, help);
  if (const auto typed = number_fields(label, {number}, range)) number = typed->front();
}

void pick(bool& flag, std::string_view when_false, std::string_view when_true) {
  if (button({when_false}, flag ? 0 : kAccentFill)) flag = false;
  ImGui::SameLine(0, px(4));
  if (button({when_true}, flag ? kAccentFill : 0)) flag = true;
}

WallTemplate settled(const NewWall& form) {
  WallTemplate plan = form.plan;
  if (!form.has_projectors) return plan;
  plan.bezel_mm = 0;
  Pair pixels{1.0 * plan.resolution.width, 1.0 * plan.resolution.height};
  if (plan.is_portrait) std::swap(pixels[0], pixels[1]);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    plan.overlap_pixels[axis] =
        form.is_in_percent ? std::round(form.overlap * pixels[axis] / 100) : form.overlap;
  }
  return plan;
}

}  // namespace

void draw_template_dialog(Workspace& workspace) {
  const Dialog dialog("Start from a template", workspace.new_wall.has_value(), px(380));
  if (!dialog || !workspace.new_wall) return;
  NewWall& form = *workspace.new_wall;
  WallTemplate& plan = form.plan;
  row_label("Displays", "");
  pick(form.has_projectors, "Panels", "Projectors");
  size_row("Grid", "Columns, then rows.", plan.grid, kMaxScreens);
  size_row("Pixels", "Each display's own resolution, before it is turned.", plan.resolution,
           kMaxSide);
  number_row("Diagonal, in", "Of one picture, in inches.", plan.diagonal_inches, {1, 2000});
  row_label("Hung", "");
  pick(plan.is_portrait, "Landscape", "Portrait");
  if (form.has_projectors) {
    number_row("Overlap", "Between two neighbours.", form.overlap, {0, kMaxSide});
    row_label("Measured in", "");
    pick(form.is_in_percent, "Pixels of overlap", "Percent");
  } else {
    number_row("Bezel, mm", "From one picture to the next: both frames and any gap.", plan.bezel_mm,
               {0, 1000});
  }
  ImGui::Spacing();
  wrapped_text("This replaces every screen and its calibration. Undo brings them back.", kFaintText,
               Font::kSmall);
  if (button({"Make the wall"}, kAccentFill) &&
      workspace.replace_screens([&] { return screens_from(settled(form)); })) {
    workspace.new_wall.reset();
  }
  ImGui::SameLine();
  if (button({"Cancel"})) workspace.new_wall.reset();
}

}  // namespace mullion::ui
