// Prepare on the GPU: content to linear light, tone-mapped and shrunk as needed.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/content.h"

namespace mullion::cuda {

/// As cpu::Preparer, for content in device memory. The work is queued on `stream`. Throws
/// cuda::Error.
class Preparer {
 public:
  explicit Preparer(cudaStream_t stream) : stream_(stream) {}

  const ContentView& prepare(const ContentView& content, Size size);

 private:
  /// ShrinkTaps in device memory.
  struct Taps {
    int count = 0;
    Allocation first;
    Allocation weights;
  };

  [[nodiscard]] Taps upload(const ShrinkTaps& taps) const;

  cudaStream_t stream_;
  Size from_;
  Taps across_;
  Taps down_;
  Allocation shrunk_down_;  // between the two passes
  ContentBuffer result_;
};

}  // namespace mullion::cuda
