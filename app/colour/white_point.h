#pragma once

#include "colour/colorimetry.h"

namespace mullion {

inline constexpr double kNeutralKelvin = 6500;

/// Gains on linear BT.709 that move white to `kelvin` (2500 to 12000) and by `tint` (-1 green to
/// 1 magenta). The largest is 1, so nothing clips, and all are exactly 1 at 6500 K with no tint.
[[nodiscard]] Triple white_balance(double kelvin, double tint);

/// The xy of that temperature, on the same locus.
[[nodiscard]] Pair white_at(double kelvin);

}  // namespace mullion
