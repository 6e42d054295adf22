// Bakes warps, blends, masks, uniformity and black uplift into the tables that kernels read.
#pragma once

#include <span>

#include "render/bake_uniformity.h"
#include "render/bake_uplift.h"
#include "wall/warp.h"

namespace mullion {

struct BakedProjection {
  Table projection;               // empty where the screen needs none of this
  PixelRect clear = kEverywhere;  // as ScreenConstants::clear, where content fills the screen
  BakedField mesh;
  BakedField mask;
  BakedUniformity uniformity;

  BakedUplift uplift;
};

/// One for each screen. Whatever `before` has that still holds for `earlier`'s successor is shared
/// rather than made again, so that a drag stays quick. Throws Error where a file cannot be read.
[[nodiscard]] std::vector<BakedProjection> bake_projections(const Wall& wall, const Wall& earlier,
                                                            std::span<const BakedProjection> before,
                                                            FileCache& files);

/// Whether any two screens share enough of the wall to blend.
[[nodiscard]] bool has_blends(const Wall& wall);

}  // namespace mullion
