#include "colour/white_point.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace mullion {
namespace {

/// CIE 1960 chromaticity.
struct Uv {
  double u;
  double v;
};

/// How far daylight lies to the green side of the Planckian locus.
constexpr double kDaylightDuv = 0.0032;

/// Krystek (1985): within 1e-4 of the Planckian locus from 1000 to 15000 K.
Uv planckian(double t) {
  return {(0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) /
              (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t),
          (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) /
              (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t)};
}

/// A curve parallel to the Planckian locus. It follows daylight, and goes on smoothly below
/// 4000 K, where daylight is not defined.
Uv locus(double kelvin) {
  const Uv point = planckian(kelvin);
  const Uv cooler = planckian(kelvin + 1);
  const Uv along{cooler.u - point.u, cooler.v - point.v};
  const double scale = kDaylightDuv / std::hypot(along.u, along.v);
  return {point.u + along.v * scale, point.v - along.u * scale};
}

}  // namespace

Pair white_at(double kelvin) {
  const Uv point = locus(kelvin);
  return xy_of_uv({point.u, 1.5 * point.v});
}

Triple white_balance(double kelvin, double tint) {
  static const Matrix3 to_bt709 = inverse(bt709_to_xyz());
  Triple gains = to_bt709 * xyz_of(white_at(kelvin));
  const Triple neutral = to_bt709 * xyz_of(white_at(kNeutralKelvin));
  std::ranges::transform(gains, neutral, gains.begin(), std::divides{});
  gains[1] *= std::exp2(-tint / 2);
  const double largest = std::ranges::max(gains);
  for (double& gain : gains) gain /= largest;
  return gains;
}

}  // namespace mullion
