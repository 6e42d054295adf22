// How a slider rounds its value, and how it moves several values at once.
#pragma once

#include "wall/parameters.h"

namespace mullion {

/// The number of decimals in the parameter's step.
[[nodiscard]] int count_decimals(const Parameter& parameter);
/// Rounds to those decimals, and clamps to the parameter's range.
[[nodiscard]] double round_to_decimals(const Parameter& parameter, double value);

/// The position of a slider whose values, of several screens or channels, span `value_range`.
[[nodiscard]] double get_group_value(const Parameter& parameter, Range value_range);

/// Returns `value`, within `value_range`, after their slider has moved to `slider_value`.
/// Multipliers keep their ratios, to six digits, and other values keep their differences. All stop
/// together before a limit of the range, or zero for multipliers, would lose that relation.
[[nodiscard]] double move_with_group(const Parameter& parameter, double value, Range value_range,
                                     double slider_value);

}  // namespace mullion
