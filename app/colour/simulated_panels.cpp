#include "colour/simulated_panels.h"

#include <cmath>
#include <random>

namespace mullion {
namespace {

struct Panel {
  Primaries primaries;
  Pair white;
  double luminance;
  double contrast;
  Triple gamma;
};

// clang-format off
constexpr std::array<Panel, kSimulatedPanels> kPanels{{
  {{{{0.642, 0.331}, {0.302, 0.606}, {0.151, 0.059}}}, {0.293, 0.308}, 385, 1100, {2.38, 2.34, 2.24}},
  {{{{0.672, 0.318}, {0.268, 0.664}, {0.149, 0.053}}}, {0.331, 0.343}, 425, 900, {2.02, 2.08, 2.14}},
  {{{{0.634, 0.335}, {0.308, 0.602}, {0.153, 0.064}}}, {0.311, 0.349}, 435, 500, {2.04, 1.94, 2.02}},
  {{{{0.655, 0.327}, {0.291, 0.627}, {0.150, 0.056}}}, {0.317, 0.315}, 405, 1400, {2.36, 2.46, 2.42}},
}};
// clang-format on

}  // namespace

DisplayModel simulated_panel(int number) {
  const Panel& panel = kPanels.at(static_cast<std::size_t>(number - 1));
  const Triple white = xyz_of(panel.white, panel.luminance);
  const Triple black = white * (1 / panel.contrast);
  DisplayModel model{.primaries = {black.begin(), black.end()}};
  for (const Triple& primary : transposed(rgb_to_xyz(panel.primaries, white - black)))
    model.primaries.insert(model.primaries.end(), primary.begin(), primary.end());
  for (const double gamma : panel.gamma) {
    for (std::size_t point = 0; point < kCurvePoints; ++point) {
      const double code = static_cast<double>(point) / (kCurvePoints - 1);
      model.curves.push_back(kSrgbCurve.code(std::pow(code, gamma)));
    }
  }
  return model;
}

Readings simulated_readings(int number) {
  constexpr int kSide = 5;
  constexpr int kGreySteps = 32;
  constexpr double kNoise = 0.0005;
  const DisplayResponse display(simulated_panel(number));
  std::minstd_rand random(static_cast<unsigned>(number));
  std::uniform_real_distribution<double> noise(1 - kNoise, 1 + kNoise);
  Readings readings;
  const auto measure = [&](const Triple& code) {
    Triple xyz = display.xyz(code);
    for (double& each : xyz) each *= noise(random);
    readings.patches.push_back({code, xyz});
  };
  for (int step = 1; step < kGreySteps; ++step) measure(all_three(1.0 * step / kGreySteps));
  for (const Triple& code : lattice_codes(kSide)) measure(code);
  return readings;
}

}  // namespace mullion
