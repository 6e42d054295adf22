// What light a display gives for each code, and the way back.
#pragma once

#include <span>
#include <vector>

#include "colour/colorimetry.h"

namespace mullion {

inline constexpr std::size_t kCurvePoints = 52;  // every fifth code
inline constexpr std::size_t kResidualSide = 7;
inline constexpr std::size_t kResidualNodes = kResidualSide * kResidualSide * kResidualSide;

/// The additive part is black + Σ drive · primary, where a channel's "drive" is its curve's value.
/// The residual then moves that in CIELAB. The wall file keeps these numbers as they are.
struct DisplayModel {
  std::vector<double> primaries;  // the XYZ of black, and then of red, green and blue above it
  std::vector<double> curves;     // kCurvePoints drives a channel, sRGB-encoded, rising from 0 to 1
  std::vector<double> residual;   // none, or L, a and b at the nodes of a spline, red fastest

  bool operator==(const DisplayModel&) const = default;
};

/// The nodes of the residual's quadratic B-spline that count at one code.
struct ResidualTaps {
  explicit ResidualTaps(const Triple& code);

  [[nodiscard]] Triple sum(std::span<const double> residual) const;

  std::array<std::size_t, 27> nodes{};
  std::array<double, 27> weights{};
};

/// A model, made ready to evaluate.
class DisplayResponse {
 public:
  /// Throws Error where the numbers make no display.
  explicit DisplayResponse(DisplayModel model);

  [[nodiscard]] const DisplayModel& model() const { return model_; }
  [[nodiscard]] Triple xyz(const Triple& code) const;
  [[nodiscard]] const Triple& black() const { return black_; }
  [[nodiscard]] const Triple& white() const { return white_; }
  /// Of the light above black, at that code of each channel alone.
  [[nodiscard]] Primaries primaries(double code = 1) const;

  /// What gives that colour. A channel is below 0 or above 1 where the display cannot reach it.
  [[nodiscard]] Triple drive_for(const Triple& xyz) const;
  [[nodiscard]] double code_for(std::size_t channel, double drive) const;

 private:
  [[nodiscard]] std::span<const double> curve(std::size_t channel) const;
  [[nodiscard]] Triple xyz(const Triple& drive, const Triple& code) const;

  DisplayModel model_;
  Triple additive_black_{};
  Triple additive_white_{};  // the residual's reference
  Matrix3 from_drive_{};
  Matrix3 to_drive_{};
  Triple black_{};
  Triple white_{};
};

}  // namespace mullion
