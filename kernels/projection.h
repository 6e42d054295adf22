// What a screen needs beyond its ordinary constants when it is warped, blended or masked.
//
// A screen's "raster" is the pixels that it is sent, and its "picture" is what those would be
// without the warp. Coordinates in both are whole numbers at pixel centres.
#pragma once

#include <array>

#include "kernels/screen_constants.h"

namespace mullion {

/// How a table of values lies on the raster: pixel p is at node p · scale + offset. The table is
/// a plane of floats for each channel, and then kFieldPadding more that may be read but not used.
struct Field {
  Size nodes;
  AxisMap x;
  AxisMap y;
};
inline constexpr int kFieldPadding = 17;

struct Edges {
  float left;
  float top;
  float right;
  float bottom;
};

struct Projection {
  static constexpr int kMaxNeighbours = 63;

  std::array<float, 9> to_picture{1, 0, 0, 0, 1, 0, 0, 0, 1};  // a homography, by rows
  Field mesh;                                                  // adds to the homography's result
  Field mask;                                                  // multiplies light
  Field uniformity;                                            // so does this
  Field uplift;                                                // adds light
  Rgb<float> room_above_uplift{1, 1, 1};

  // In this screen's picture: the part that it lights, and those of the screens it blends with.
  Edges own{};
  int neighbour_count = 0;
  std::array<Edges, kMaxNeighbours> neighbours{};
  float blend_curve = 1;
  bool bends_blend = false;
  Rgb<float> blend_exponent{1, 1, 1};
};

}  // namespace mullion
