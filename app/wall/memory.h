// What Mullion remembers of walls from one run to the next, in the state folder.
#pragma once

#include "support/error.h"
#include "wall/document.h"

namespace mullion {

/// Notes that this wall was on show, and what its file held. A failure is only logged.
void remember_wall(const Document& document);

/// The file that was last remembered, or an empty path.
[[nodiscard]] Path last_wall();

/// The wall as it was when it could last be shown. Logs `fault`, or throws it if it never could.
[[nodiscard]] Document last_good_version_of(const Path& file, const Error& fault);
/// The same, or a wall with no screens.
[[nodiscard]] Wall last_good_wall(const Path& file);

}  // namespace mullion
