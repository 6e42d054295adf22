// What a screen needs beyond its ordinary constants when it has a LUT, a profile or a match.
#pragma once

#include "kernels/screen_constants.h"

namespace mullion {

using ColourMatrix = Rgb<Rgb<float>>;  // by rows

/// One node of a three-dimensional table, whose red runs fastest.
struct alignas(16) Node {
  float r = 0;
  float g = 0;
  float b = 0;
  float unused = 0;
};

/// Code from 0 to 1 to light: toe_slope · v below toe_end, else (scale · v + offset)^exponent +
/// bias.
struct Decoding {
  float toe_end = 0;
  float toe_slope = 0;
  float scale = 1;
  float offset = 0;
  float exponent = 1;
  float bias = 0;
};

/// How a table lies on each channel: value v is at node v · scale + offset.
struct Domain {
  int nodes = 0;
  Rgb<AxisMap> axes;
};

/// A display's curves are tabled at even steps of the square root of the drive, and the nearest is
/// taken. That is within 0.2 code for any gamma up to 2.4.
inline constexpr int kDisplayCurvePoints = 4096;
/// So is its residual, which adds to the drive.
inline constexpr int kDisplayResidualSide = 17;

struct Grading {
  // The way into codes from 0 to 1, through the LUT's tables where it has them, and back.
  bool recodes = false;
  Encoding to_code;
  Domain lut_curves;
  Domain lut_lattice;
  Decoding to_light;
  float code_range = 255;  // of the signal

  // The rest counts only with Tables::display_curves.
  ColourMatrix to_common{};
  Rgb<float> common_offset{};  // takes black's tint out of all but the darkest greys
  float compression = 0;
  ColourMatrix to_drive{};
  Rgb<float> black_drive{};
};

}  // namespace mullion
