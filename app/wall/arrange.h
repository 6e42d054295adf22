// Making and changing layouts: templates, new screens, turning and snapping.
#pragma once

#include "wall/commands.h"
#include "wall/layout.h"

namespace mullion {

/// A grid of like displays, measured in millimetres.
struct WallTemplate {
  Size grid{2, 2};
  Size resolution{1920, 1080};
  double diagonal_inches = 55;
  bool is_portrait = false;
  double bezel_mm = 0;        // between two pictures
  Pair overlap_pixels{0, 0};  // across and down the wall
};

/// Throws Error.
[[nodiscard]] std::vector<Screen> screens_from(const WallTemplate& plan);

/// Gives every screen the position and size that it has by default, so that changing one screen
/// moves no other.
[[nodiscard]] Wall pinned_down(Wall wall);

/// One like the last, without its calibration, to the right of the wall.
[[nodiscard]] Wall with_screen_added(Wall wall);
/// Throws Error where none would be left.
[[nodiscard]] Wall without_screens(Wall wall, ScreenSet removed);
/// About its own middle.
[[nodiscard]] Wall with_screen_turned(Wall wall, std::size_t screen, int rotation);

/// Where screen `moving` comes to rest when it is dragged to `wanted`: in line with another's edges
/// or middle, or the wall's own bezel or overlap away from one, if that is within `reach`.
[[nodiscard]] Pair snapped_position(const Layout& layout, std::size_t moving, Pair wanted,
                                    double reach);

/// Enough for any unit, and short in a file.
[[nodiscard]] double rounded_length(double length);

}  // namespace mullion
