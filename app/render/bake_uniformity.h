#pragma once

#include "render/file_cache.h"
#include "render/table.h"
#include "wall/wall.h"

namespace mullion {

struct BakedUniformity {
  BakedField gains;  // empty where the screen has none
  double middle_gain = 1;
};

/// Throws Error.
[[nodiscard]] BakedUniformity bake_uniformity(const Screen& screen, FileCache& files);

}  // namespace mullion
