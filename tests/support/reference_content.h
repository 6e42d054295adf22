// Content in float64, and steps 1 and 2 on it, with prepare before them.
#pragma once

#include <optional>
#include <vector>

#include "media/frame.h"
#include "wall/wall.h"

namespace mullion::test {

/// The least and the most that a value may be.
struct Bounds {
  double low = 0;
  double high = 0;

  Bounds operator+(const Bounds& other) const { return {low + other.low, high + other.high}; }
  Bounds operator*(double k) const {
    return k < 0 ? Bounds{high * k, low * k} : Bounds{low * k, high * k};
  }
};

using Light = std::array<Bounds, 3>;

struct Plane {
  Size size;
  std::vector<double> values;

  /// Beyond an edge, the edge repeats.
  [[nodiscard]] double at(int x, int y) const;
};

/// How planes of codes become R'G'B', in the terms of the standards.
struct YuvRules {
  double red_share;
  double blue_share;
  int depth;
  bool is_full_range;
  Pair chroma_spacing;  // in luma texels
  Pair chroma_origin;   // the first chroma sample's distance from the first luma sample
};

struct ReferenceContent {
  ReferenceContent() = default;
  ReferenceContent(const Image& image);  // NOLINT(google-explicit-constructor): an image is content

  [[nodiscard]] Size size() const { return planes[0].size; }

  /// In linear light, through a Mitchell filter. `smaller` is as stored.
  [[nodiscard]] ReferenceContent shrunk_to(Size smaller) const;

  /// Over every position within `slack` of `at`, where texel centres are at +0.5. The bicubic
  /// filter runs along x first, unless `starts_along_y`.
  [[nodiscard]] Light sample(Pair at, double slack, Scaling scaling, bool starts_along_y) const;

  std::array<Plane, 3> planes;  // linear light, unless `yuv`
  std::optional<YuvRules> yuv;
  Geometry geometry;
};

}  // namespace mullion::test
