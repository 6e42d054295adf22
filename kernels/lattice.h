// How a screen's pixels lie on one plane of the content. Both back ends walk planes by this.
#pragma once

#include "kernels/content.h"

namespace mullion {

/// A "line" runs along the screen's rows: it is a row of the plane, or where the placement is
/// transposed, a column.
struct Lattice {
  AxisMap along;
  AxisMap across;
  int line_length;
  int line_count;
  int texel_step;  // in bytes
  int line_step;
};

constexpr Lattice lattice_for(const ContentView& content, int plane, const Placement& placement) {
  const bool turned = placement.transposed;
  const Size size = content.shape.size_of(plane);
  const int step = content.shape.step_bytes(plane);
  const int pitch = content.pitches[static_cast<std::size_t>(plane)];
  const auto onto_plane = [&](const AxisMap& luma, bool is_x) {
    if (plane == 0 || !content.shape.is_yuv()) return luma;
    const AxisMap& chroma = is_x ? content.colour.chroma_x : content.colour.chroma_y;
    return AxisMap{luma.scale * chroma.scale, luma.offset * chroma.scale + chroma.offset};
  };
  return {onto_plane(placement.x, !turned),
          onto_plane(placement.y, turned),
          turned ? size.height : size.width,
          turned ? size.width : size.height,
          turned ? pitch : step,
          turned ? step : pitch};
}

}  // namespace mullion
