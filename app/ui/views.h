// The views that keep no state of their own, one file each. Each fills the current ImGui window.
#pragma once

#include "ui/workspace.h"

namespace mullion::ui {

void draw_toolbar(Workspace& workspace);
/// The content or pattern, and the wall's own parameters.
void draw_content_bar(Workspace& workspace);
/// A line for each node of a shared wall.
void draw_nodes_bar(Workspace& workspace);
void draw_colour_tab(Workspace& workspace);
void draw_layout_tab(Workspace& workspace);
void draw_output_tab(Workspace& workspace);
void draw_blend_tab(Workspace& workspace);
void draw_playlist_tab(Workspace& workspace);
/// Presets, starting at login, collecting, and remote control.
void draw_show_tab(Workspace& workspace);
/// Whether what plays has a time to steer. The bar needs that.
[[nodiscard]] bool has_transport(const Workspace& workspace);
void draw_transport_bar(Workspace& workspace);
/// Whichever are open, over the whole panel.
void draw_dialogs(Workspace& workspace);
void draw_template_dialog(Workspace& workspace);

}  // namespace mullion::ui
