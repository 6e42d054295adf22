// A screen's colour correction on its own, as the CPU kernel performs it.
#pragma once

#include <span>

#include "colour/cube.h"
#include "wall/wall.h"

namespace mullion {

/// The signal, from 0 to 1 and before dither, that the screen sends for each of the content's
/// `codes`. What varies across the screen is left out. Good to a fifth of a code. Throws Error.
[[nodiscard]] std::vector<Triple> signals_for(Wall wall, std::size_t screen,
                                              std::span<const Triple> codes);

/// Those signals as a .cube file. Throws Error.
[[nodiscard]] std::string export_cube(const Wall& wall, std::size_t screen, int side = 65);
/// Starts the title of each such file.
inline constexpr const char* kExportTitlePrefix = "Mullion screen ";

}  // namespace mullion
