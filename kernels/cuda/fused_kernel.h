// The fused kernel on the GPU. It keeps no state: all that it needs travels with the launch.
#pragma once

#include <cuda_runtime_api.h>

#include <span>

#include "kernels/content.h"

namespace mullion::cuda {

/// Queues the rendering of each screen into the RGBA8 surface of the same index. Sources are in
/// device memory, with rows aligned to 16 bytes. Screens that need the same kernel share a launch.
/// Throws cuda::Error.
void render(std::span<const ContentView> sources, std::span<const ScreenConstants> screens,
            std::span<const cudaSurfaceObject_t> outputs, cudaStream_t stream);

/// Loads every kernel onto the current device, so that no frame waits for one. Throws cuda::Error
/// where this build has no code that the device can run.
void load_kernels();

}  // namespace mullion::cuda
