// From a wall to a wall file's text.
#pragma once

#include <string>
#include <string_view>

#include "wall/wall.h"

namespace mullion {

/// `original` with only the values that differ rewritten, so that its comments, order and line
/// ends stay. It must be a valid wall file, or empty for a new one.
[[nodiscard]] std::string format_wall(const Wall& wall, std::string_view original = {});

}  // namespace mullion
