// The wall to scale, with live pictures and screens to click and drag. While a screen is being
// warped, its raster takes the wall's place.
#pragma once

#include "ui/previews.h"
#include "ui/workspace.h"

namespace mullion::ui {

/// The panel's context must be current, from construction to destruction.
class WallView {
 public:
  explicit WallView(const PresentQueue& queue) : previews_(queue) {}

  /// Fills `size` from the cursor on.
  void draw(Workspace& workspace, ImVec2 size);

 private:
  /// Where the wall's units lie on the panel.
  struct Camera {
    Pair origin;
    double zoom = 1;

    [[nodiscard]] ImVec2 to_panel(Pair on_wall) const;
    [[nodiscard]] Rect to_panel(const Rect& on_wall) const;
  };

  void draw_wall(Workspace& workspace, const Rect& room);
  void draw_raster(Workspace& workspace, const Rect& room);
  void draw_pictures(const Workspace& workspace, const Layout& layout);
  void draw_picture(const Screen& screen, const Rect& place, ImTextureID texture) const;
  void handle_pointer(Workspace& workspace, const Layout& layout, std::size_t index);
  void handle_resize(Workspace& workspace, const Layout& layout, std::size_t index);

  Previews previews_;
  Camera camera_;
  std::optional<Rect> dragged_from_;  // the camera stands still meanwhile
};

}  // namespace mullion::ui
