// All that a kernel knows of one screen. The defaults change nothing.
#pragma once

#include "kernels/image.h"

namespace mullion {

inline constexpr int kMaxBlurRadius = 64;

template <typename T>
struct Rgb {
  T r;
  T g;
  T b;

  bool operator==(const Rgb&) const = default;
};

/// From a screen pixel's index to a content coordinate in which texel centres are whole numbers.
struct AxisMap {
  float scale = 1;
  float offset = 0;
};

enum class Scaler : std::uint8_t {
  kNone,  // an upright shift by whole pixels
  kBilinear,
  kBicubic,
};

/// Neither axis may shrink the content: that is for prepare to do first.
struct Placement {
  AxisMap x;  // along the screen's rows
  AxisMap y;
  bool transposed = false;  // the screen's rows run along the content's columns
  Scaler scaler = Scaler::kNone;
  bool warps = false;  // the axes apply to the picture, by Tables::projection, not to the raster
  std::uint8_t source = 0;  // which of the contents given to the kernel
};

/// A Gaussian whose weight at distance d is peak · 2^(falloff · d²).
struct Filter {
  int radius = 0;  // 0 (off) to kMaxBlurRadius
  float peak = 1;
  float falloff = 0;
  float sharpen = 0;  // above 0, the Gaussian is the mask of an unsharp mask of this amount
};

/// The sliders. Contrast and gamma are one power; lift and white are one multiply-add.
struct Trim {
  bool saturates = false;
  bool powers = false;
  float saturation = 1;
  Rgb<float> exponent_less_one{0, 0, 0};
  Rgb<float> gain{1, 1, 1};
  Rgb<float> offset{0, 0, 0};
};

/// Light to code: black + (toe_slope · x below toe_end, else scale · x^exponent + offset).
/// Full-range 8-bit sRGB by default.
struct Encoding {
  float toe_end = 0.0031308F;
  float toe_slope = 12.92F * 255;
  float exponent = 1 / 2.4F;
  float scale = 1.055F * 255;
  float offset = -0.055F * 255;
  float black = 0;
  bool dither = false;
  bool has_10_bits = false;  // packed from the low bits up: red, green, blue
};

struct Grading;
struct Node;
struct Projection;

/// In memory that the kernel can read. Each may be null, and those after a Projection or a Grading
/// are null without it.
struct Tables {
  const Projection* projection = nullptr;
  const float* mesh = nullptr;
  const float* mask = nullptr;
  const float* uniformity = nullptr;
  const float* uplift = nullptr;

  const Grading* grading = nullptr;
  const float* lut_curves = nullptr;  // a plane a channel
  const Node* lut_lattice = nullptr;
  const float* display_curves = nullptr;  // a plane a channel, giving the signal's own codes
  const Node* display_residual = nullptr;

  template <typename Visit>
  void for_each(Visit visit) {
    [&visit](auto&... each) { (visit(each), ...); }(projection, mesh, mask, uniformity, uplift,
                                                    grading, lut_curves, lut_lattice,
                                                    display_curves, display_residual);
  }
};

/// How much of the way of a pixel a kernel has compiled in.
enum class Steps : std::uint8_t { kPlain, kFull, kTabled };

inline constexpr PixelRect kEverywhere{-(1 << 20), -(1 << 20), 1 << 20, 1 << 20};

struct ScreenConstants {
  Size size;
  Placement placement;
  Filter filter;
  Trim trim;
  float dimmer = 1;               // multiplies the light after it has been clipped
  PixelRect lit = kEverywhere;    // the part of the picture that shows content
  PixelRect clear = kEverywhere;  // a part of the raster that is lit and not blended
  Encoding encoding;
  Tables tables;

  [[nodiscard]] constexpr Steps steps() const {
    if (tables.projection != nullptr || tables.grading != nullptr) return Steps::kTabled;
    const bool is_full = trim.saturates || trim.powers || dimmer != 1 || clear != kEverywhere ||
                         filter.sharpen != 0 || encoding.black != 0 || encoding.has_10_bits;
    return is_full ? Steps::kFull : Steps::kPlain;
  }
};

}  // namespace mullion
