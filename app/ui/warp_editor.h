// Corner pin and mesh for one screen: handles over its raster, and the tab beside them.
#pragma once

#include <imgui.h>

#include "ui/workspace.h"

namespace mullion::ui {

/// Of the first selected screen: its corners or its mesh points, as the tab has it.
[[nodiscard]] std::vector<Handle> warp_handles(const Workspace& workspace);

/// Over that screen's raster, which is drawn at `frame`. It takes drags and the arrow keys.
void draw_warp_handles(Workspace& workspace, const Rect& frame);

void draw_warp_tab(Workspace& workspace);

}  // namespace mullion::ui
