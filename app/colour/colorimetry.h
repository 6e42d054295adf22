// CIE colorimetry in float64. XYZ is in cd/m² unless a name says otherwise.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

namespace mullion {

using Pair = std::array<double, 2>;
using Triple = std::array<double, 3>;
/// By rows.
using Matrix3 = std::array<Triple, 3>;
/// The xy of red, green and blue.
using Primaries = std::array<Pair, 3>;

inline constexpr Pair kD65{0.3127, 0.3290};
inline constexpr Primaries kBt709{{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}};

// clang-format off
constexpr Triple operator+(const Triple& a, const Triple& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
constexpr Triple operator-(const Triple& a, const Triple& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
constexpr Triple operator*(const Triple& a, double k) { return {a[0] * k, a[1] * k, a[2] * k}; }
constexpr double dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
constexpr Triple operator*(const Matrix3& m, const Triple& v) { return {dot(m[0], v), dot(m[1], v), dot(m[2], v)}; }
constexpr Triple all_three(double value) { return {value, value, value}; }
// clang-format on

[[nodiscard]] Matrix3 operator*(const Matrix3& a, const Matrix3& b);
[[nodiscard]] Matrix3 transposed(const Matrix3& m);
/// Not finite where there is none.
[[nodiscard]] Matrix3 inverse(const Matrix3& m);
[[nodiscard]] Triple clamped_to_unit(Triple values);

[[nodiscard]] Triple xyz_of(Pair xy, double luminance = 1);
[[nodiscard]] Pair xy_of(const Triple& xyz);
/// CIE 1976 u′v′, in which distances mean much the same everywhere.
[[nodiscard]] Pair uv_of(Pair xy);
[[nodiscard]] Pair xy_of_uv(Pair uv);

/// From linear RGB to XYZ, such that 1, 1, 1 gives `white`.
[[nodiscard]] Matrix3 rgb_to_xyz(const Primaries& primaries, const Triple& white);
/// From the working space.
[[nodiscard]] Matrix3 bt709_to_xyz();
/// Bradford's, from XYZ under one white to XYZ under another.
[[nodiscard]] Matrix3 adaptation(const Triple& from_white, const Triple& to_white);

[[nodiscard]] Triple lab_of(const Triple& xyz, const Triple& white);
[[nodiscard]] Triple xyz_of_lab(const Triple& lab, const Triple& white);
[[nodiscard]] double ciede2000(const Triple& lab, const Triple& other);

enum class Curve : std::uint8_t { kSrgb, kBt1886 };
/// How a display turns code into light: a named curve, or a gamma.
using Transfer = std::variant<Curve, double>;

/// Code from 0 to 1 to light from 0 to 1: toe_slope · v below toe_end, else
/// (scale · v + offset)^exponent + bias.
struct PowerCurve {
  double toe_end = 0;
  double toe_slope = 0;
  double scale = 1;
  double offset = 0;
  double exponent = 1;
  double bias = 0;

  /// Of the light above black. Only BT.1886 depends on that `black`, a share of white.
  [[nodiscard]] static PowerCurve of(const Transfer& transfer, double black = 0);
  [[nodiscard]] double light(double code) const;
  [[nodiscard]] double code(double light) const;
};

inline constexpr PowerCurve kSrgbCurve{0.04045, 1 / 12.92, 1 / 1.055, 0.055 / 1.055, 2.4};

}  // namespace mullion
