// Times work on the GPU by its own events, with transfers left out. A CUDA back end must exist.
#pragma once

#include "speed/workload.h"

namespace mullion::speed {

/// The median of nine batches of eight runs, on the default stream.
[[nodiscard]] double gpu_milliseconds_for(const std::function<void()>& work);

/// Of that many RGBA pixels, from device memory to device memory.
[[nodiscard]] double gpu_copy_milliseconds(std::size_t pixels);

enum class Launches : std::uint8_t { kFused, kStepwise };

/// With prepare, where the frame needs it.
[[nodiscard]] double gpu_milliseconds(const Workload& workload, Launches launches);

}  // namespace mullion::speed
