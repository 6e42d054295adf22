#pragma once

#include "bench/cases.h"

namespace mullion::bench {

/// The case's chain on 8-bit codes, with whichever of NPP's blurs is fastest for its taps.
[[nodiscard]] double npp_milliseconds(const Case& job);

}  // namespace mullion::bench
