// From a wall file's text to a wall.
#pragma once

#include <string_view>

#include "wall/wall.h"

namespace mullion {

inline constexpr int kWallFileVersion = 1;

/// Throws Error for the first fault, as "`file`:LINE: cause".
[[nodiscard]] Wall parse_wall(std::string_view text, std::string_view file);

}  // namespace mullion
