// Imaginary displays from textbook formulas, and what a colorimeter would say of them. They share
// no arithmetic with the product, apart from its 3 by 3 algebra.
#pragma once

#include <span>

#include "tests/support/helpers.h"

namespace mullion::test {

struct TrueDisplay {
  Primaries primaries = kBt709;
  Pair white = kD65;
  double luminance = 200;
  Triple black{0.19, 0.2, 0.22};  // XYZ
  Triple gamma{2.2, 2.2, 2.2};
  double white_boost = 0;  // as from a DLP's clear segment, in multiples of the primaries' sum

  /// `code` is from 0 to 1.
  [[nodiscard]] Triple xyz(const Triple& code) const;
  [[nodiscard]] Triple xyz(Rgba8 pixel) const;
  /// A table with columns R, G, B (to 255), X, Y and Z: a lattice of `side`, and a grey ramp.
  [[nodiscard]] std::string as_csv(int side = 6) const;
  /// The same, relative to a white of 100 unless it `is_absolute`. Any `card_gain` makes a CAL
  /// table.
  [[nodiscard]] std::string as_ti3(bool is_absolute = true, double card_gain = 1) const;
};

/// Three that differ in every way.
[[nodiscard]] std::array<TrueDisplay, 3> mismatched_displays();

/// With each screen's `measurements` written into the folder.
[[nodiscard]] Wall with_readings(Wall wall, std::span<const TrueDisplay> displays,
                                 const ScratchFolder& folder);
[[nodiscard]] Wall matched(const Wall& wall);

/// Each screen's signal for the same picture, which has their resolution. They stand in a row.
[[nodiscard]] std::vector<Image> render_on_each(Backend& backend, const Image& picture,
                                                const Wall& wall);

[[nodiscard]] double srgb_light(double code);
[[nodiscard]] double srgb_code(double light);
/// Between two XYZ colours.
[[nodiscard]] double difference(const Triple& a, const Triple& b, const Triple& white);

/// A test of each back end, which skips CUDA where there is no GPU.
class OnEachBackend : public ::testing::TestWithParam<BackendKind> {
 protected:
  void SetUp() override;

  std::unique_ptr<Backend> backend;
};

}  // namespace mullion::test

#define MULLION_ON_EACH_BACKEND(Suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values(BackendKind::kCpu, BackendKind::kCuda), \
                           [](const auto& test) { return std::string(name_of(test.param)); })
