#include "colour/display_fit.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "colour/least_squares.h"

namespace mullion {
namespace {

constexpr std::size_t kLeastToScreenWithResidual = 60;

// Against squared errors in CIELAB. They were chosen on six real displays, by cross-validation and
// by agreement with ArgyllCMS.
constexpr double kCurveStiffness = 2e6;
constexpr double kResidualStiffness = 0.003;
constexpr double kResidualRidge = 0.001;
constexpr double kAnchorWeight = 100;
constexpr double kUsualError = 0.4;

/// In units of white's luminance.
struct Sample {
  Triple code;
  Triple xyz;
  Triple lab;
  Triple left_over{};  // the residual's present value here
  double trust = 1;
};

bool is_corner(const Triple& code) {
  return std::ranges::all_of(code, [](double each) { return each < 1e-3 || each > 1 - 1e-3; });
}

using CurvePoints = std::array<double, kCurvePoints>;

CurvePoints points_of(const Transfer& transfer) {
  const PowerCurve curve = PowerCurve::of(transfer);
  CurvePoints points{};
  for (std::size_t point = 0; point < kCurvePoints; ++point)
    points.at(point) =
        kSrgbCurve.code(curve.light(static_cast<double>(point) / (kCurvePoints - 1)));
  return points;
}

const CurvePoints& gamma_curve_nearest(std::span<const double> curve) {
  static const std::vector<CurvePoints> usual = [] {
    std::vector<CurvePoints> all;
    for (int hundredths = 140; hundredths <= 300; hundredths += 2)
      all.push_back(points_of(hundredths / 100.0));
    return all;
  }();
  return *std::ranges::min_element(usual, {}, [curve](const CurvePoints& candidate) {
    double sum = 0;
    for (std::size_t point = 1; point < kCurvePoints; ++point)
      sum += std::pow(candidate.at(point) - curve[point], 2) / static_cast<double>(point);
    return sum;
  });
}

/// Alternates between the additive part and the residual, and minimises errors in CIELAB.
class Fitter {
 public:
  Fitter(const Readings& readings, const Transfer& assumed)
      : luminance_(readings.white()[1]),
        white_(readings.white() * (1 / luminance_)),
        stiffness_(readings.is_profile ? 0.001 : 1),
        seeks_gamma_(readings.patches.size() >= kLeastToDoubt &&
                     assumed != Transfer(Curve::kSrgb)) {
    for (const Patch& patch : readings.patches) {
      const Triple xyz = patch.xyz * (1 / luminance_);
      samples_.push_back({patch.code, xyz, lab_of(xyz, white_)});
    }
    for (int c = 0; c < 3; ++c) std::ranges::copy(points_of(assumed), std::back_inserter(assumed_));
    curves_ = assumed_;
    const Triple black = readings.median_at({}) * (1 / luminance_);
    const Matrix3 usual = transposed(rgb_to_xyz(kBt709, white_ - black));
    colours_ = {black, usual[0], usual[1], usual[2]};
  }

  [[nodiscard]] std::span<Sample> samples() { return samples_; }

  /// Finds the bad readings, and leaves them with no trust.
  void screen_readings() {
    for (int round = 0; round < 6; ++round) {
      reweigh(round < 2 ? 2 : 4);
      improve_additive(false);
    }
    // A smooth residual explains a display that is not additive, but cannot follow a stray.
    for (int round = 0; round < 3 && samples_.size() >= kLeastToScreenWithResidual; ++round) {
      fit_residual(false, 20);
      reweigh(8);
    }
    const double limit = std::max(3.0, 10 * median_error());
    for (Sample& sample : samples_)
      sample.trust =
          samples_.size() < kLeastToDoubt || error_of(sample) < limit || is_part_of_a_trend(sample)
              ? 1
              : 0;
  }

  [[nodiscard]] DisplayModel fit(bool with_residual) {
    residual_.clear();
    for (Sample& sample : samples_) sample.left_over = {};
    for (int round = 0; round < 4; ++round) improve_additive(true);
    for (int round = 0; round < 3 && with_residual; ++round) {
      if (round > 0) improve_additive(true);
      fit_residual(true, stiffness_);
    }
    return rounded_model();
  }

  /// The root mean square, over the trusted readings.
  [[nodiscard]] double error() const {
    Pair sums{};
    for (const Sample& sample : samples_)
      sums = {sums[0] + sample.trust * std::pow(error_of(sample), 2), sums[1] + sample.trust};
    return std::sqrt(sums[0] / sums[1]);
  }

 private:
  static constexpr std::size_t kFirstCurvePoint = 12;  // among the unknowns

  [[nodiscard]] double encoded_drive(std::size_t c, const Triple& code) const {
    return interpolate(std::span(curves_).subspan(c * kCurvePoints, kCurvePoints), code[c]);
  }

  [[nodiscard]] Triple additive(const Triple& code) const {
    Triple xyz = colours_[0];
    for (std::size_t c = 0; c < 3; ++c)
      xyz = xyz + colours_.at(c + 1) * kSrgbCurve.light(encoded_drive(c, code));
    return xyz;
  }

  [[nodiscard]] double error_of(const Sample& sample) const {
    return ciede2000(lab_of(additive(sample.code), white_) + sample.left_over, sample.lab);
  }

  [[nodiscard]] Triple miss_of(const Sample& sample) const {
    return sample.lab - sample.left_over - lab_of(additive(sample.code), white_);
  }

  /// A display's own quirk sets in gradually, as a white segment does, and a stray does not.
  [[nodiscard]] bool is_part_of_a_trend(const Sample& sample) const {
    constexpr double kLargestQuirk = 12;
    if (error_of(sample) > kLargestQuirk) return false;
    std::array<Sample, 7> nearest{};
    const auto distance = [&sample](const Sample& other) {
      return dot(other.code - sample.code, other.code - sample.code);
    };
    std::ranges::partial_sort_copy(samples_, nearest, {}, distance, distance);
    const Triple miss = miss_of(sample);
    return std::ranges::any_of(nearest, [&](const Sample& other) {
      const double share = dot(miss_of(other), miss) / dot(miss, miss);
      return share > 0.3 && share < 0.85;
    });
  }

  [[nodiscard]] double median_error() const {
    std::vector<double> errors;
    for (const Sample& sample : samples_) errors.push_back(error_of(sample));
    const auto middle = errors.begin() + std::ssize(errors) / 2;
    std::ranges::nth_element(errors, middle);
    return *middle;
  }

  /// Geman and McClure's weights, on a scale of `tolerance` times the median error.
  void reweigh(double tolerance) {
    if (samples_.size() < kLeastToDoubt) return;
    const double scale = tolerance * std::max(median_error(), 0.2);
    for (Sample& sample : samples_)
      sample.trust = std::pow(1 + std::pow(error_of(sample) / scale, 2), -2);
  }

  /// Black and white set the whole wall's range, so once they are believed they count for more.
  [[nodiscard]] static double weight_of(const Sample& sample, bool anchors) {
    const double level = dot(sample.code, {1, 1, 1});
    const bool is_end = anchors && is_corner(sample.code) && (level < 0.5 || level > 2.5);
    return sample.trust * (is_end ? kAnchorWeight : 1);
  }

  /// One step of Gauss and Newton.
  void improve_additive(bool anchors) {
    LeastSquares problem(kFirstCurvePoint + curves_.size(), 1);
    for (const Sample& sample : samples_) add_rows(problem, sample, weight_of(sample, anchors));
    // The better the readings fit, the more their detail is believed.
    const double stiffness =
        kCurveStiffness * std::clamp(std::pow(error() / kUsualError, 2), 0.003, 1.0);
    for (std::size_t point = 0; point < curves_.size(); ++point) {
      const std::size_t unknown = kFirstCurvePoint + point;
      if ((point + 1) % kCurvePoints < 2) {  // a curve's ends stay
        problem.add_row(std::array{unknown}, std::array{1.0}, {}, 1e14);
        continue;
      }
      const auto off = [&](std::size_t at) { return curves_[at] - assumed_[at]; };
      problem.add_bend(unknown, 1, 2 * off(point) - off(point - 1) - off(point + 1), stiffness);
    }
    const std::vector<double> step = problem.solve(1e-3);
    for (std::size_t index = 0; index < kFirstCurvePoint; ++index)
      colours_.at(index / 3)[index % 3] += step[index];
    for (std::size_t point = 0; point < curves_.size(); ++point) {
      if ((point + 1) % kCurvePoints < 2) continue;
      const double moved = curves_[point] + step[kFirstCurvePoint + point];
      curves_[point] = moved > curves_[point - 1] ? std::min(moved, 1.0) : curves_[point - 1];
    }
    for (std::size_t first = 0; first < curves_.size() && seeks_gamma_; first += kCurvePoints) {
      std::ranges::copy(gamma_curve_nearest(std::span(curves_).subspan(first, kCurvePoints)),
                        &assumed_[first]);
    }
  }

  void add_rows(LeastSquares& problem, const Sample& sample, double weight) const {
    constexpr double kNudge = 1e-7;
    const Triple xyz = additive(sample.code);
    const Triple lab = lab_of(xyz, white_);
    Matrix3 slopes{};  // of L, a and b, along X, Y and Z
    for (std::size_t c = 0; c < 3; ++c)
      slopes.at(c) = (lab_of(xyz + kBasicPatches.at(c + 1) * kNudge, white_) - lab) * (1 / kNudge);
    slopes = transposed(slopes);

    std::array<std::size_t, kFirstCurvePoint + 6> unknowns{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    std::array<Triple, kFirstCurvePoint + 6> moves{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // of XYZ
    for (std::size_t c = 0; c < 3; ++c) {
      const double encoded = encoded_drive(c, sample.code);
      const double drive = kSrgbCurve.light(encoded);
      for (std::size_t axis = 0; axis < 3; ++axis) moves.at(3 + 3 * c + axis)[axis] = drive;
      const double place = sample.code[c] * (kCurvePoints - 1);
      const auto first = std::min(static_cast<std::size_t>(place), kCurvePoints - 2);
      const Triple along =
          colours_.at(c + 1) *
          ((kSrgbCurve.light(encoded * (1 + kNudge) + kNudge) - drive) / (kNudge * (1 + encoded)));
      for (std::size_t side = 0; side < 2; ++side) {
        const std::size_t slot = kFirstCurvePoint + 2 * c + side;
        unknowns.at(slot) = kFirstCurvePoint + c * kCurvePoints + first + side;
        moves.at(slot) = along * (1 - std::abs(place - static_cast<double>(first + side)));
      }
    }
    const Triple miss = sample.lab - sample.left_over - lab;
    for (std::size_t output = 0; output < 3; ++output) {
      std::array<double, kFirstCurvePoint + 6> factors{};
      std::ranges::transform(moves, factors.begin(),
                             [&](const Triple& move) { return dot(slopes.at(output), move); });
      problem.add_row(unknowns, factors, std::array{miss[output]}, weight);
    }
  }

  void fit_residual(bool anchors, double stiffness) {
    LeastSquares problem(kResidualNodes, 3);
    for (const Sample& sample : samples_) {
      const ResidualTaps taps(sample.code);
      problem.add_row(taps.nodes, taps.weights, sample.lab - lab_of(additive(sample.code), white_),
                      weight_of(sample, anchors));
    }
    for (std::size_t node = 0; node < kResidualNodes; ++node) {
      for (const std::size_t step :
           {std::size_t{1}, kResidualSide, kResidualSide * kResidualSide}) {
        if ((node / step + 1) % kResidualSide >= 2)
          problem.add_bend(node, step, 0, stiffness * kResidualStiffness);
      }
    }
    residual_ = problem.solve(stiffness * kResidualRidge);
    for (Sample& sample : samples_) sample.left_over = ResidualTaps(sample.code).sum(residual_);
  }

  [[nodiscard]] DisplayModel rounded_model() const {
    DisplayModel model{{}, curves_, residual_};
    for (const Triple& colour : colours_) {
      for (const double each : colour) model.primaries.push_back(each * luminance_);
    }
    round_all(model.primaries, 1e5);
    round_all(model.curves, 1e4);
    round_all(model.residual, 1e2);
    return model;
  }

  double luminance_;
  Triple white_;
  double stiffness_;
  bool seeks_gamma_;
  std::vector<Sample> samples_;
  std::vector<double> assumed_;      // the curves bend as these do, unless the readings insist
  std::array<Triple, 4> colours_{};  // black, red, green and blue
  std::vector<double> curves_;
  std::vector<double> residual_;
};

/// With a figure that is lower for a better fit.
std::pair<double, DisplayFit> fit_from(const Readings& readings, const Transfer& transfer) {
  // The residual costs time at every pixel, and an additive display has no use for it.
  constexpr double kGoodEnough = 0.15;
  Fitter fitter(readings, transfer);
  fitter.screen_readings();
  DisplayFit fit{fitter.fit(false), {}, transfer};
  if (readings.patches.size() >= kLeastToDoubt && fitter.error() > kGoodEnough)
    fit.model = fitter.fit(true);
  for (std::size_t index = 0; index < readings.patches.size(); ++index) {
    if (fitter.samples()[index].trust == 0) fit.bad_readings.push_back(index);
  }
  const double left_out =
      static_cast<double>(fit.bad_readings.size()) / static_cast<double>(readings.patches.size());
  return {fitter.error() + 10 * left_out + (fit.model.residual.empty() ? 0 : kGoodEnough), fit};
}

/// An additive fit could meet a white that outshines its primaries only by washing those out. So
/// what white has extra is taken to come with a colour's greyness, as from a DLP's clear segment.
DisplayFit fit_few(Readings readings, const Transfer& assumed) {
  constexpr double kAdditiveEnough = 0.015;
  const std::optional<Triple> extra = readings.white_beyond_primaries();
  if (!extra || std::sqrt(dot(*extra, *extra)) < kAdditiveEnough * readings.white()[1])
    return fit_from(readings, assumed).second;
  const auto extra_at = [&extra, curve = PowerCurve::of(assumed)](const Triple& code) {
    const auto [r, g, b] = Triple{curve.light(code[0]), curve.light(code[1]), curve.light(code[2])};
    return *extra * (9 * r * g * b / std::max(std::pow(r + g + b, 2), 1e-12));
  };
  for (Patch& patch : readings.patches) patch.xyz = patch.xyz - extra_at(patch.code);
  const DisplayResponse additive(fit_from(readings, assumed).second.model);
  Readings imagined{.is_profile = true};
  for (const Triple& code : lattice_codes(9))
    imagined.patches.push_back({code, additive.xyz(code) + extra_at(code)});
  return {Fitter(imagined, assumed).fit(true), {}, assumed};
}

}  // namespace

DisplayFit fit_display(const Readings& readings, const Transfer& assumed) {
  if (readings.patches.size() < kLeastToDoubt) return fit_few(readings, assumed);
  const auto [error, fit] = fit_from(readings, assumed);

  // sRGB and a plain gamma part sharply near black, and no smooth change leads from one to the
  // other.
  const auto [other_error, other] =
      fit_from(readings, assumed == Transfer(Curve::kSrgb) ? Transfer(2.2) : Curve::kSrgb);
  return other_error < error ? other : fit;
}

double mean_error_of(std::span<const HeldOutError> errors) {
  double mean = 0;
  for (const HeldOutError& error : errors)
    mean += error.ciede2000 / static_cast<double>(errors.size());
  return mean;
}

std::vector<HeldOutError> cross_validate(const Readings& readings, const DisplayFit& fit) {
  constexpr std::size_t kFolds = 5;
  constexpr std::size_t kKept = kFolds;  // the cube's corners, which no fit can do without
  constexpr std::size_t kBad = kFolds + 1;
  if (readings.is_profile || readings.patches.size() < kLeastToDoubt) return {};
  std::map<Triple, std::size_t> fold_of_code;  // repeats of a patch leave together
  std::vector<std::size_t> folds;
  for (const Patch& patch : readings.patches) {
    const std::size_t next = is_corner(patch.code) ? kKept : fold_of_code.size() % kFolds;
    folds.push_back(fold_of_code.emplace(patch.code, next).first->second);
  }
  for (const std::size_t bad : fit.bad_readings) folds[bad] = kBad;

  std::array<std::vector<HeldOutError>, kFolds> errors;
  tbb::parallel_for(std::size_t{0}, kFolds, [&](std::size_t fold) {
    Fitter fitter(readings, fit.nearest_transfer);
    for (std::size_t index = 0; index < folds.size(); ++index)
      fitter.samples()[index].trust = folds[index] == fold || folds[index] == kBad ? 0 : 1;
    const DisplayResponse display(fitter.fit(!fit.model.residual.empty()));
    for (std::size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] != fold) continue;
      const Patch& patch = readings.patches[index];
      const Triple measured = lab_of(patch.xyz, display.white());
      const Triple predicted = lab_of(display.xyz(patch.code), display.white());
      errors.at(fold).push_back({patch.code, measured - predicted, ciede2000(measured, predicted)});
    }
  });
  std::vector<HeldOutError> all;
  for (const auto& fold : errors) all.insert(all.end(), fold.begin(), fold.end());
  return all;
}

}  // namespace mullion
