// The result of matching, as the wall keeps it.
#pragma once

#include "colour/common_gamut.h"
#include "wall/commands.h"

namespace mullion {

/// An imaginary panel stops counting as soon as the screen is on a real monitor.
[[nodiscard]] inline bool is_simulated(const Screen& screen) {
  return screen.simulated_panel != 0 && screen.monitor.empty();
}

[[nodiscard]] inline bool is_matched(const Screen& screen) {
  return !screen.fit_primaries.empty() && (screen.simulated_panel == 0 || is_simulated(screen));
}

[[nodiscard]] inline DisplayModel model_of(const Screen& screen) {
  return {screen.fit_primaries, screen.fit_curves, screen.fit_residual};
}

/// Throws Error where the wall's numbers make none.
[[nodiscard]] CommonGamut gamut_of(const Wall& wall);

/// Takes back all that matching wrote. The readings stay.
[[nodiscard]] Command clear_match();
/// Makes imaginary panels ordinary screens again.
[[nodiscard]] Command stop_simulating(const Wall& wall);

/// With nothing that changes a screen's colours, so that codes reach the displays as they are.
[[nodiscard]] Wall uncorrected(Wall wall);

}  // namespace mullion
