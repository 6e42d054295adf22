// Layout, warp and blend in float64, from their definitions in the manual.
#pragma once

#include <vector>

#include "wall/wall.h"

namespace mullion::test {

struct Box {
  double x, y, width, height;
};

/// Each screen's picture on the wall.
[[nodiscard]] std::vector<Box> hang(const Wall& wall);

/// Rasters and pictures are measured from their top left corner, so pixel centres are at +0.5.
class ReferenceProjection {
 public:
  ReferenceProjection(const Wall& wall, std::size_t index);

  [[nodiscard]] bool warps() const { return warps_; }
  [[nodiscard]] bool blends() const { return !neighbours_.empty(); }
  /// Where a point of the picture lands in the raster.
  [[nodiscard]] Pair to_raster(Pair in_picture) const;
  /// The mesh's part of this is bilinear between exact values, on at most 128 cells a side.
  [[nodiscard]] Pair to_picture(int x, int y) const;
  [[nodiscard]] Pair on_wall(Pair in_picture) const { return on_wall(index_, in_picture); }
  /// The screen's share of the light there, before `blend_gamma`.
  [[nodiscard]] double blend_share(Pair in_picture) const;

 private:
  using Homography = std::array<double, 8>;

  [[nodiscard]] Pair on_wall(std::size_t index, Pair in_picture) const;
  [[nodiscard]] Pair mesh_offset(Pair in_picture) const;
  [[nodiscard]] Box kept_of(std::size_t index) const;

  const Wall& wall_;
  std::size_t index_;
  std::vector<Box> boxes_;
  bool warps_;
  Homography pin_{};
  Homography unpin_{};
  std::vector<PixelRect> lit_;  // the product's own; the seam tests check it by adding up light
  std::vector<Box> neighbours_;
  int cell_ = 1;
  Size nodes_;
  std::vector<Pair> corrections_;
};

}  // namespace mullion::test
