// Still images on disk. Failures throw Error.
#pragma once

#include "media/frame.h"

namespace mullion {

/// Upright, in its right colours, and over black. An error gives the cause without the path.
void read_still(const Path& path, Frame& frame);

/// As 8-bit RGB.
void write_png(const Path& path, const Image& image);

}  // namespace mullion
