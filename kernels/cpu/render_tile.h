#pragma once

#include "kernels/cpu/tile.h"

namespace mullion::cpu {

/// Takes one tile through every step, on the best vector target that this processor has.
void render_tile(const Tile& tile, Scratch& scratch);

}  // namespace mullion::cpu
