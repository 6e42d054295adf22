// Writes `Count` pixels of row `y` from `x`, a multiple of `Count`.
#pragma once

#include "kernels/image.h"

namespace mullion::cuda {

template <int Count>
__device__ __forceinline__ void store_whole_run(cudaSurfaceObject_t output, const Rgba8* pixels,
                                                int x, int y) {
  if constexpr (Count == 4) {
    surf2Dwrite(uint4{pixels[0], pixels[1], pixels[2], pixels[3]}, output, 4 * x, y);
  } else {
    surf2Dwrite(uint2{pixels[0], pixels[1]}, output, 4 * x, y);
  }
}

/// Leaves out those beyond `size`.
template <int Count>
__device__ __forceinline__ void store_run(cudaSurfaceObject_t output, Size size,
                                          const Rgba8* pixels, int x, int y) {
  if (y >= size.height) return;
  if (x + Count <= size.width) return store_whole_run<Count>(output, pixels, x, y);
#pragma unroll
  for (int i = 0; i < Count - 1; ++i) {
    if (x + i < size.width) surf2Dwrite(pixels[i], output, 4 * (x + i), y);
  }
}

}  // namespace mullion::cuda
