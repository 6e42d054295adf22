// Every edit of a wall, from a slider or the command line, is a list of assignments.
#pragma once

#include <bitset>

#include "wall/parameters.h"

namespace mullion {

/// Screens, by their index in the wall.
using ScreenSet = std::bitset<kMaxScreens>;

/// The row for `key`, among the wall's own or a screen's. Throws Error.
[[nodiscard]] const Parameter& parameter_of(std::string_view target, std::string_view key);
[[nodiscard]] std::optional<std::size_t> screen_named(const Wall& wall, std::string_view name);
/// Throws Error, naming the nearest.
[[nodiscard]] std::size_t index_of_screen(const Wall& wall, std::string_view name);

/// VALUE is TOML, or else a bare string. Throws Error.
[[nodiscard]] Assignment parse_assignment(std::string_view text);
[[nodiscard]] std::string to_text(const Assignment& assignment);

/// Applies the assignments in order. Throws Error where one is wrong, or the result is no wall.
[[nodiscard]] Wall applied(Wall wall, const Command& command);

/// Gives the `targets` the calibration of `source`. A default Screen resets them.
[[nodiscard]] Command copy_calibration(const Screen& source, const Wall& wall, ScreenSet targets);

/// What turns `before` into `after`, which must have as many screens.
[[nodiscard]] Command difference(const Wall& before, const Wall& after);

[[nodiscard]] bool is_calibrated(const Screen& screen);

/// Those that `node` leaves to others. With no name, it renders them all.
[[nodiscard]] ScreenSet screens_elsewhere(const Wall& wall, std::string_view node);
/// Throws Error, naming the wall's nodes, where no screen is on it.
void check_node(const Wall& wall, const std::string& node);

}  // namespace mullion
