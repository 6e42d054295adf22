#pragma once

#include <cuda_runtime_api.h>

#include "render/bake.h"

namespace mullion {

/// Copies of a plan's tables on the GPU. Each goes up once, and stays while plans point at it.
class DeviceTables {
 public:
  /// The plan's screens, pointing at the copies. Valid until the next call. Throws cuda::Error.
  std::span<const ScreenConstants> update(const RenderPlan& plan, cudaStream_t stream);

 private:
  struct Copy {
    Table of;
    Allocation memory;
  };

  std::vector<Copy> copies_;
  std::vector<ScreenConstants> screens_;
};

}  // namespace mullion
