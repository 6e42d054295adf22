// A screen's geometry: from the wall to its picture, and from its picture to its raster.
//
// The raster is the pixels that a display is sent, and the picture is what those would be without
// the warp. Both are measured in the screen's pixels, from the top left corner.
#pragma once

#include "wall/layout.h"

namespace mullion {

inline constexpr int kMaxMeshPoints = 17;  // on a side

/// By rows.
using Homography = std::array<double, 9>;

/// Between the wall and a screen's picture: its place, rotation and flip.
class Hanging {
 public:
  Hanging(const Screen& screen, const Rect& place);

  [[nodiscard]] Pair to_wall(Pair in_picture) const;
  [[nodiscard]] Pair to_picture(Pair on_wall) const;
  /// Whether the picture's x and y run against the wall's axes that they lie along.
  [[nodiscard]] std::array<bool, 2> reversals() const { return reversals_; }

 private:
  Rect place_;
  Size resolution_;
  bool is_sideways_;
  std::array<bool, 2> reversals_;
};

/// Between a screen's picture and its raster. A point goes through the corner pin, and then moves
/// by a Catmull-Rom surface through the mesh's offsets.
class Warp {
 public:
  /// The corners must make a convex quadrilateral.
  explicit Warp(const Screen& screen);

  [[nodiscard]] Pair to_raster(Pair in_picture) const;
  /// By iteration, which converges unless the mesh folds the picture over itself.
  [[nodiscard]] Pair to_picture(Pair in_raster) const;

  /// The corner pin alone.
  [[nodiscard]] const Homography& unpinning() const { return unpin_; }
  [[nodiscard]] Pair unpinned(Pair in_raster) const;

 private:
  [[nodiscard]] Pair mesh_offset(Pair in_picture) const;

  Size resolution_;
  Size points_;
  std::vector<double> mesh_;
  Homography pin_;
  Homography unpin_;
};

/// Where the picture's corners land in the raster before the mesh, clockwise from the top left.
[[nodiscard]] std::array<Pair, 4> pinned_corners(const Screen& screen);
[[nodiscard]] bool is_convex(const std::array<Pair, 4>& corners);

[[nodiscard]] bool has_mesh(const Screen& screen);
[[nodiscard]] bool is_warped(const Screen& screen);
/// Where a mesh point is in the picture, by its index in reading order.
[[nodiscard]] Pair mesh_point(const Screen& screen, int index);
/// The offsets that keep the present shape, as nearly as a mesh of `points` can.
[[nodiscard]] std::vector<double> resampled_mesh(const Screen& screen, Size points);

/// What cropping leaves of the picture.
[[nodiscard]] PixelRect uncropped(const Screen& screen);
/// That, less what the warp pushes off the raster: a blend can only count on light that arrives.
[[nodiscard]] PixelRect lit_part(const Screen& screen);

}  // namespace mullion
