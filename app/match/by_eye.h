// Matching with the sliders and no instrument: white, then mid-grey, then near-black.
#pragma once

#include "wall/wall.h"

namespace mullion {

/// The gamma that leaves the grey pattern where it was when `before` gets another lift.
[[nodiscard]] Triple gamma_keeping_grey(const Screen& before, const Triple& lift);

/// What the sliders cut off at white or at black, in a sentence. Empty where nothing is.
[[nodiscard]] std::string describe_clipping(const Screen& screen);

}  // namespace mullion
