// Where a screen's readings come from.
#pragma once

#include <optional>

#include "colour/readings.h"
#include "wall/wall.h"

namespace mullion {

/// A few words on the first that it has of a file, typed readings, a profile and an imaginary
/// panel. Empty for none.
[[nodiscard]] std::string source_of_readings(const Screen& screen);

/// From that source, at the screen's `white_luminance` if it has one. Throws Error.
[[nodiscard]] std::optional<Readings> readings_of(const Screen& screen);

/// Whether that source is an imaginary panel.
[[nodiscard]] bool has_only_simulated_readings(const Screen& screen);

}  // namespace mullion
