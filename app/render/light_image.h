#pragma once

#include <vector>

#include "kernels/image.h"
#include "support/files.h"

namespace mullion {

/// A still as linear light, in three tight planes.
struct LightImage {
  Size size;
  std::vector<float> planes;
};

/// Upright, and reduced to at most `largest`. Throws Error, without the path.
[[nodiscard]] LightImage read_light_image(const Path& path, Size largest);

}  // namespace mullion
