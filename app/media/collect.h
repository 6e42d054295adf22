// Copies a wall and all its files into one folder, which can then move to any machine.
#pragma once

#include <stop_token>

#include "wall/document.h"

namespace mullion {

/// `folder` must be new or empty. Returns the new wall file. Throws Error, and then leaves the
/// folder as it was.
Path collect(Document document, const Path& folder, const std::stop_token& stop = {});

}  // namespace mullion
