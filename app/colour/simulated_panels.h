// Displays that exist only as numbers, for trying Mullion without a wall or a colorimeter.
#pragma once

#include "colour/display_model.h"
#include "colour/readings.h"

namespace mullion {

inline constexpr int kSimulatedPanels = 4;

/// `number` is from 1 to kSimulatedPanels.
[[nodiscard]] DisplayModel simulated_panel(int number);
/// What a colorimeter with a little noise would read from it. The same each time.
[[nodiscard]] Readings simulated_readings(int number);

}  // namespace mullion
