// Where the screens hang, in the wall's own unit, with y down.
#pragma once

#include <vector>

#include "wall/wall.h"

namespace mullion {

struct Rect {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
  bool operator==(const Rect&) const = default;
};

struct Layout {
  std::vector<Rect> screens;  // each picture as it hangs
  Rect bounds;
  double density = 1;  // pixels per unit of the sharpest screen

  /// The same layout with its bounds at `frame`.
  [[nodiscard]] Layout mapped_to(const Rect& frame) const;
  bool operator==(const Layout&) const = default;
};

/// Fills in the default positions and sizes. The wall must have a screen.
[[nodiscard]] Layout lay_out(const Wall& wall);

/// Where a picture of the given proportions lies when it is fitted into `frame`, centred.
[[nodiscard]] Rect fit_into(const Rect& frame, double width, double height, Fit fit);

}  // namespace mullion
