#include "colour/display_model.h"

#include <algorithm>
#include <cmath>

#include "colour/samples.h"
#include "support/error.h"

namespace mullion {

ResidualTaps::ResidualTaps(const Triple& code) {
  constexpr std::size_t kSpans = kResidualSide - 2;
  std::array<std::size_t, 3> first{};
  Matrix3 shares{};
  for (std::size_t c = 0; c < 3; ++c) {
    first.at(c) = std::min(static_cast<std::size_t>(code[c] * kSpans), kSpans - 1);
    const double t = code[c] * kSpans - static_cast<double>(first.at(c));
    shares.at(c) = {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
  }
  for (std::size_t tap = 0; tap < nodes.size(); ++tap) {
    const auto [r, g, b] = std::array{tap % 3, tap / 3 % 3, tap / 9};
    nodes[tap] = ((first[2] + b) * kResidualSide + first[1] + g) * kResidualSide + first[0] + r;
    weights[tap] = shares[0][r] * shares[1][g] * shares[2][b];
  }
}

Triple ResidualTaps::sum(std::span<const double> residual) const {
  Triple total{};
  for (std::size_t tap = 0; tap < nodes.size(); ++tap) {
    for (std::size_t c = 0; c < 3; ++c) total[c] += weights[tap] * residual[3 * nodes[tap] + c];
  }
  return total;
}

DisplayResponse::DisplayResponse(DisplayModel model) : model_(std::move(model)) {
  const std::vector<double>& p = model_.primaries;
  if (p.size() != 12 || model_.curves.size() != 3 * kCurvePoints ||
      (!model_.residual.empty() && model_.residual.size() != 3 * kResidualNodes))
    throw Error("it has the wrong count of numbers");
  for (std::size_t c = 0; c < 3; ++c) {
    if (!std::ranges::is_sorted(curve(c))) throw Error("one of its curves falls");
  }
  additive_black_ = {p[0], p[1], p[2]};
  from_drive_ = transposed({{{p[3], p[4], p[5]}, {p[6], p[7], p[8]}, {p[9], p[10], p[11]}}});
  to_drive_ = inverse(from_drive_);
  additive_white_ = additive_black_ + from_drive_ * all_three(1);
  black_ = xyz({});
  white_ = xyz({1, 1, 1});
  const Triple amounts = inverse(rgb_to_xyz(primaries(), white_ - black_)) * xyz_of(kD65);
  if (!std::ranges::all_of(amounts, [](double each) { return each > 0 && std::isfinite(each); }) ||
      std::ranges::min(white_ - black_) <= 0)
    throw Error("its red, green and blue cannot make white");
}

std::span<const double> DisplayResponse::curve(std::size_t channel) const {
  return std::span(model_.curves).subspan(channel * kCurvePoints, kCurvePoints);
}

Triple DisplayResponse::xyz(const Triple& drive, const Triple& code) const {
  const Triple additive = additive_black_ + from_drive_ * drive;
  if (model_.residual.empty()) return additive;
  return xyz_of_lab(lab_of(additive, additive_white_) + ResidualTaps(code).sum(model_.residual),
                    additive_white_);
}

Triple DisplayResponse::xyz(const Triple& code) const {
  Triple drive{};
  for (std::size_t c = 0; c < 3; ++c) drive[c] = kSrgbCurve.light(interpolate(curve(c), code[c]));
  return xyz(drive, code);
}

Primaries DisplayResponse::primaries(double code) const {
  return {xy_of(xyz({code, 0, 0}) - black_), xy_of(xyz({0, code, 0}) - black_),
          xy_of(xyz({0, 0, code}) - black_)};
}

double DisplayResponse::code_for(std::size_t channel, double drive) const {
  return invert(curve(channel), kSrgbCurve.code(drive));
}

Triple DisplayResponse::drive_for(const Triple& xyz) const {
  Triple drive = to_drive_ * (xyz - additive_black_);
  if (model_.residual.empty()) return drive;
  // Beyond the cube the display is taken to go on additively, so there is always an answer.
  const auto miss = [&](const Triple& tried) {
    const Triple inside = clamped_to_unit(tried);
    const Triple code{code_for(0, inside[0]), code_for(1, inside[1]), code_for(2, inside[2])};
    return to_drive_ * (xyz - this->xyz(inside, code)) - (tried - inside);
  };
  constexpr int kMostSteps = 16;
  const double tolerance = 1e-4 * (std::ranges::max(drive) + 0.01);
  Triple error = miss(drive);
  double stride = 1;
  for (int step = 0; step < kMostSteps && dot(error, error) > tolerance * tolerance; ++step) {
    const Triple tried = drive + error * stride;
    const Triple next = miss(tried);
    if (dot(next, next) < dot(error, error)) {
      drive = tried;
      error = next;
    } else {
      stride /= 2;
    }
  }
  return drive;
}

}  // namespace mullion
