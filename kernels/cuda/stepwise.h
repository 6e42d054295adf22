// The fused kernel's formulas as one launch per step per screen, with light going through device
// memory in between. It exists to be timed against.
#pragma once

#include <cuda_runtime_api.h>

#include <span>

#include "kernels/content.h"

namespace mullion::cuda {

class StepwiseRenderer {
 public:
  /// As cuda::render().
  void render(std::span<const ContentView> sources, std::span<const ScreenConstants> screens,
              std::span<const cudaSurfaceObject_t> outputs, cudaStream_t stream);

 private:
  Allocation memory_;
  std::size_t bytes_ = 0;
};

}  // namespace mullion::cuda
