#include "tests/support/reference_content.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mullion::test {
namespace {

double decode(double v) {
  v = std::clamp(v, 0.0, 1.0);
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}

/// Along one axis of `extent` texels, at a position whose whole numbers are texel centres.
template <typename Texel>
double interpolate(double position, int extent, Scaling scaling, Texel texel) {
  position = std::clamp(position, 0.0, extent - 1.0);
  const int i = static_cast<int>(position);
  const double t = position - i;
  const double b = texel(i);
  if (t == 0) return b;
  const double c = texel(i + 1);
  if (scaling == Scaling::kBilinear) return (1 - t) * b + t * c;
  const double a = texel(i - 1);
  const double d = texel(i + 2);
  const double catmull_rom =
      b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  return std::clamp(catmull_rom, std::min(b, c), std::max(b, c));
}

double value_at(const Plane& plane, double x, double y, Scaling scaling, bool starts_along_y) {
  const auto [width, height] = plane.size;
  if (starts_along_y) {
    return interpolate(x, width, scaling, [&](int i) {
      return interpolate(y, height, scaling, [&](int j) { return plane.at(i, j); });
    });
  }
  return interpolate(y, height, scaling, [&](int j) {
    return interpolate(x, width, scaling, [&](int i) { return plane.at(i, j); });
  });
}

/// Over so short a stretch, the extremes lie at its ends, at a texel's centre, or at a kink of the
/// bicubic's clamp. Trying the position itself covers those kinks well enough.
Bounds bounds_at(const Plane& plane, Pair at, double slack, Scaling scaling, bool starts_along_y) {
  const auto candidates = [slack](double p) {
    return slack == 0 ? std::vector{p}
                      : std::vector{p - slack, std::clamp(std::round(p), p - slack, p + slack), p,
                                    p + slack};
  };
  Bounds bounds{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  const std::vector<double> ys = candidates(at[1]);
  for (const double x : candidates(at[0])) {
    for (const double y : ys) {
      const double value = value_at(plane, x, y, scaling, starts_along_y);
      bounds = {std::min(bounds.low, value), std::max(bounds.high, value)};
    }
  }
  return bounds;
}

/// ITU-T H.273.
Light from_yuv(const YuvRules& rules, Bounds luma, Bounds cb, Bounds cr) {
  const double unit = std::exp2(rules.depth - 8);
  const double top = 256 * unit - 1;
  const auto shifted = [](Bounds codes, double zero, double range) {
    return (codes + Bounds{-zero, -zero}) * (1 / range);
  };
  luma = rules.is_full_range ? shifted(luma, 0, top) : shifted(luma, 16 * unit, 219 * unit);
  cb = shifted(cb, 128 * unit, rules.is_full_range ? top : 224 * unit) * (2 - 2 * rules.blue_share);
  cr = shifted(cr, 128 * unit, rules.is_full_range ? top : 224 * unit) * (2 - 2 * rules.red_share);
  const double green_share = 1 - rules.red_share - rules.blue_share;
  Light light{luma + cr,
              luma + cr * (-rules.red_share / green_share) + cb * (-rules.blue_share / green_share),
              luma + cb};
  for (Bounds& channel : light) channel = {decode(channel.low), decode(channel.high)};
  return light;
}

/// In the general form of Mitchell and Netravali's paper.
double mitchell(double x) {
  constexpr double kB = 1.0 / 3;
  constexpr double kC = 1.0 / 3;
  x = std::abs(x);
  if (x < 1)
    return (12 - 9 * kB - 6 * kC) * x * x * x + (-18 + 12 * kB + 6 * kC) * x * x + (6 - 2 * kB);
  if (x >= 2) return 0;
  return (-kB - 6 * kC) * x * x * x + (6 * kB + 30 * kC) * x * x + (-12 * kB - 48 * kC) * x +
         (8 * kB + 24 * kC);
}

/// Shrinks along x, and transposes.
Plane shrink_and_turn(const Plane& plane, int width) {
  const double ratio = 1.0 * plane.size.width / width;
  Plane result{{plane.size.height, width}, {}};
  for (int x = 0; x < width; ++x) {
    const double centre = (x + 0.5) * ratio;
    const int end = std::min(plane.size.width, static_cast<int>(centre + 2 * ratio) + 1);
    for (int y = 0; y < plane.size.height; ++y) {
      double sum = 0;
      double weights = 0;
      for (int i = std::max(0, static_cast<int>(centre - 2 * ratio)); i < end; ++i) {
        weights += mitchell((i + 0.5 - centre) / ratio);
        sum += mitchell((i + 0.5 - centre) / ratio) * plane.at(i, y);
      }
      result.values.push_back(ratio == 1 ? plane.at(x, y) : sum / weights);
    }
  }
  return result;
}

}  // namespace

double Plane::at(int x, int y) const {
  return values
      .begin()[std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)];
}

ReferenceContent::ReferenceContent(const Image& image) {
  int channel = 0;
  for (Plane& plane : planes) {
    plane.size = image.size();
    for (const Rgba8 pixel : image.pixels())
      plane.values.push_back(decode(channel_of(pixel, channel) / 255.0));
    ++channel;
  }
}

ReferenceContent ReferenceContent::shrunk_to(Size smaller) const {
  ReferenceContent result;
  result.geometry = geometry;
  for (int y = 0; y < size().height; ++y) {
    for (int x = 0; x < size().width; ++x) {
      const Light light = sample({x + 0.5, y + 0.5}, 0, Scaling::kBilinear, false);
      for (std::size_t c = 0; c < 3; ++c) result.planes[c].values.push_back(light[c].low);
    }
  }
  for (Plane& plane : result.planes) {
    plane.size = size();
    plane = shrink_and_turn(shrink_and_turn(plane, smaller.width), smaller.height);
  }
  return result;
}

Light ReferenceContent::sample(Pair at, double slack, Scaling scaling, bool starts_along_y) const {
  at = {at[0] - 0.5, at[1] - 0.5};
  const auto first_rate = [&](std::size_t c) {
    return bounds_at(planes[c], at, slack, scaling, starts_along_y);
  };
  if (!yuv) return {first_rate(0), first_rate(1), first_rate(2)};
  const Pair in_chroma{(at[0] - yuv->chroma_origin[0]) / yuv->chroma_spacing[0],
                       (at[1] - yuv->chroma_origin[1]) / yuv->chroma_spacing[1]};
  const auto chroma = [&](std::size_t c) {
    return bounds_at(planes[c], in_chroma, slack, Scaling::kBilinear, false);
  };
  return from_yuv(*yuv, first_rate(0), chroma(1), chroma(2));
}

}  // namespace mullion::test
