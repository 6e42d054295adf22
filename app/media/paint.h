// The little drawing that patterns and the demo need. Everything is clipped to the image.
#pragma once

#include "kernels/image.h"
#include "wall/layout.h"

namespace mullion {

constexpr Rgba8 grey(unsigned code) {
  return rgba8(code, code, code);
}

/// From `from` at 0 to `to` at 1, in codes. `share` is clamped.
[[nodiscard]] Rgba8 mix(Rgba8 from, Rgba8 to, double share);

/// Edges go to the nearest pixel, so rectangles that meet leave no gap.
void fill_rect(Image& image, const Rect& rect, Rgba8 colour);
void stroke_rect(Image& image, const Rect& rect, double thickness, Rgba8 colour);
void stroke_circle(Image& image, Pair centre, double radius, double thickness, Rgba8 colour);

/// In seven-segment digits.
void draw_number(Image& image, unsigned number, Pair centre, double height, Rgba8 colour);

}  // namespace mullion
