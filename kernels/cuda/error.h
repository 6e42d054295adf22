#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace mullion::cuda {

/// Names the oldest NVIDIA driver that supports a toolkit, such as "NVIDIA driver 580 or later
/// (CUDA 13.0)". `toolkit_version` is encoded like CUDART_VERSION.
[[nodiscard]] std::string describe_required_driver(int toolkit_version = CUDART_VERSION);

class Error : public std::runtime_error {
 public:
  explicit Error(cudaError_t code);
};

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw Error(code);
}

}  // namespace mullion::cuda
