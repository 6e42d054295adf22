#include "colour/colorimetry.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace mullion {
namespace {

Triple cross(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
  const Matrix3 columns = transposed(b);
  return {columns * a[0], columns * a[1], columns * a[2]};
}

Matrix3 transposed(const Matrix3& m) {
  return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

Matrix3 inverse(const Matrix3& m) {
  const double scale = 1 / dot(m[0], cross(m[1], m[2]));
  return transposed(
      {cross(m[1], m[2]) * scale, cross(m[2], m[0]) * scale, cross(m[0], m[1]) * scale});
}

Triple clamped_to_unit(Triple values) {
  for (double& value : values) value = value > 0 ? std::min(value, 1.0) : 0;
  return values;
}

Triple xyz_of(Pair xy, double luminance) {
  return Triple{xy[0], xy[1], 1 - xy[0] - xy[1]} * (luminance / xy[1]);
}

Pair xy_of(const Triple& xyz) {
  const double sum = xyz[0] + xyz[1] + xyz[2];
  return {xyz[0] / sum, xyz[1] / sum};
}

Pair uv_of(Pair xy) {
  const double divisor = 3 - 2 * xy[0] + 12 * xy[1];
  return {4 * xy[0] / divisor, 9 * xy[1] / divisor};
}

Pair xy_of_uv(Pair uv) {
  const double divisor = 12 + 6 * uv[0] - 16 * uv[1];
  return {9 * uv[0] / divisor, 4 * uv[1] / divisor};
}

Matrix3 rgb_to_xyz(const Primaries& primaries, const Triple& white) {
  Matrix3 columns{};
  std::ranges::transform(primaries, columns.begin(),
                         [](Pair xy) { return Triple{xy[0], xy[1], 1 - xy[0] - xy[1]}; });
  const Triple amounts = inverse(transposed(columns)) * white;
  return transposed({columns[0] * amounts[0], columns[1] * amounts[1], columns[2] * amounts[2]});
}

Matrix3 bt709_to_xyz() {
  return rgb_to_xyz(kBt709, xyz_of(kD65));
}

Matrix3 adaptation(const Triple& from_white, const Triple& to_white) {
  constexpr Matrix3 kToCones{
      {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
  Matrix3 scaled = kToCones;
  for (Triple& cone : scaled) cone = cone * (dot(cone, to_white) / dot(cone, from_white));
  return inverse(kToCones) * scaled;
}

Triple lab_of(const Triple& xyz, const Triple& white) {
  const cmsCIEXYZ reference{white[0], white[1], white[2]};
  const cmsCIEXYZ colour{xyz[0], xyz[1], xyz[2]};
  cmsCIELab lab{};
  cmsXYZ2Lab(&reference, &lab, &colour);
  return {lab.L, lab.a, lab.b};
}

Triple xyz_of_lab(const Triple& lab, const Triple& white) {
  const cmsCIEXYZ reference{white[0], white[1], white[2]};
  const cmsCIELab colour{lab[0], lab[1], lab[2]};
  cmsCIEXYZ xyz{};
  cmsLab2XYZ(&reference, &xyz, &colour);
  return {xyz.X, xyz.Y, xyz.Z};
}

double ciede2000(const Triple& lab, const Triple& other) {
  const cmsCIELab first{lab[0], lab[1], lab[2]};
  const cmsCIELab second{other[0], other[1], other[2]};
  return cmsCIE2000DeltaE(&first, &second, 1, 1, 1);
}

PowerCurve PowerCurve::of(const Transfer& transfer, double black) {
  if (const auto* gamma = std::get_if<double>(&transfer)) return {.exponent = *gamma};
  if (std::get<Curve>(transfer) == Curve::kSrgb) return kSrgbCurve;
  constexpr double kGamma = 2.4;  // ITU-R BT.1886, annex 1
  const double bottom = std::pow(black / (1 - black), 1 / kGamma);
  const double top = std::pow(1 / (1 - black), 1 / kGamma);
  return {
      .scale = top - bottom, .offset = bottom, .exponent = kGamma, .bias = -black / (1 - black)};
}

double PowerCurve::light(double code) const {
  return code < toe_end ? code * toe_slope : std::pow(code * scale + offset, exponent) + bias;
}

double PowerCurve::code(double light) const {
  if (light < toe_end * toe_slope) return light / toe_slope;
  return (std::pow(light - bias, 1 / exponent) - offset) / scale;
}

}  // namespace mullion
