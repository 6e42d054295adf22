#include "ui/parameter_rows.h"
#include "ui/views.h"

namespace mullion::ui {

void draw_blend_tab(Workspace& workspace) {
  if (!draw_selection_header(workspace)) return;
  if (!has_blends(workspace.wall()))
    wrapped_text("Nothing is blended, since no screens overlap.", kFaintText);
  const CompactRows compact;
  draw_parameter(workspace, "blend");
  draw_parameter(workspace, "transfer");
  wrapped_text(
      "A seam that is too dark or too light on white means that the transfer is not the "
      "projector's.",
      kFaintText, Font::kSmall);
  draw_parameter(workspace, "blend_gamma");
  draw_parameter(workspace, "black_level");
  wrapped_text("Set it on every projector: Ctrl+A selects them all.", kFaintText, Font::kSmall);
  draw_parameter(workspace, "mask");
  heading("THE WHOLE WALL");
  draw_parameter(workspace, find_parameter(Scope::kWall, "blend_curve"));
}

}  // namespace mullion::ui
