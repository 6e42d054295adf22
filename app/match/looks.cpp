#include "match/looks.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "colour/display_fit.h"
#include "colour/simulated_panels.h"
#include "match/screen_readings.h"
#include "support/error.h"
#include "support/log.h"
#include "wall/matched.h"

namespace mullion {
namespace {

/// Only what a look depends on.
Screen essentials_of(const Screen& screen, bool shows_measured) {
  if (is_simulated(screen))
    return {.range = screen.range, .simulated_panel = screen.simulated_panel};
  if (!shows_measured) return {};
  return {.transfer = screen.transfer,
          .range = screen.range,
          .profile = screen.profile,
          .measurements = screen.measurements,
          .readings = screen.readings,
          .white_luminance = screen.white_luminance,
          .fit_primaries = screen.fit_primaries,
          .fit_card_curves = screen.fit_card_curves};
}

std::optional<DisplayResponse> display_of(const Screen& screen) try {
  if (is_simulated(screen)) return DisplayResponse(simulated_panel(screen.simulated_panel));
  const std::optional<Readings> readings = readings_of(screen);
  if (!readings) return std::nullopt;
  return DisplayResponse(fit_display(*readings, screen.transfer).model);
} catch (const Error& error) {
  log::warning("a screen cannot be previewed as measured: {}", error.what());
  return std::nullopt;
}

/// The code that the display was measured at, for a signal that Mullion sends.
Triple measured_code(const Screen& screen, Triple signal) {
  if (screen.range == SignalRange::kLimited)
    signal = clamped_to_unit((signal * 255 - all_three(16)) * (1.0 / 219));
  for (std::size_t c = 0; c < 3 && !screen.fit_card_curves.empty(); ++c)
    signal[c] =
        invert(std::span(screen.fit_card_curves).subspan(c * kCardCurvePoints, kCardCurvePoints),
               signal[c]);
  return signal;
}

}  // namespace

const std::vector<std::shared_ptr<const Look>>& Looks::update(const Wall& wall,
                                                              bool shows_measured) {
  std::vector<Screen> screens;
  for (const Screen& screen : wall.screens)
    screens.push_back(essentials_of(screen, shows_measured));
  if (screens == made_from_) return looks_;
  made_from_ = screens;

  std::vector<std::optional<DisplayResponse>> displays(screens.size());
  tbb::parallel_for(std::size_t{0}, screens.size(),
                    [&](std::size_t index) { displays[index] = display_of(screens[index]); });
  const Matrix3 to_bt709 = inverse(bt709_to_xyz());
  double peak = 0;
  for (const auto& display : displays) {
    if (display) peak = std::max(peak, std::ranges::max(to_bt709 * display->white()));
  }
  const std::vector<Triple> signals = lattice_codes(Look::kSide);
  looks_.assign(screens.size(), nullptr);
  tbb::parallel_for(std::size_t{0}, screens.size(), [&](std::size_t index) {
    const std::optional<DisplayResponse>& display = displays[index];
    if (!display) return;
    const auto look = std::make_shared<Look>();
    for (const Triple& signal : signals) {
      const Triple light = to_bt709 * display->xyz(measured_code(screens[index], signal));
      for (const double each : clamped_to_unit(light * (1 / peak)))
        look->codes.push_back(static_cast<float>(kSrgbCurve.code(each)));
    }
    looks_[index] = look;
  });
  return looks_;
}

}  // namespace mullion
