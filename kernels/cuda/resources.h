// Move-only owners of CUDA objects on the current device. Constructors throw cuda::Error.
// Destructors ignore errors, so that they are safe after one that has ended CUDA for the process.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <memory_resource>
#include <type_traits>
#include <utility>

#include "kernels/content.h"

namespace mullion::cuda {

template <auto Destroy>
struct Destroyer {
  template <typename Handle>
  void operator()(Handle handle) const {
    Destroy(handle);
  }
};

template <typename Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;

[[nodiscard]] Stream make_stream();
/// An event that can be timed, and whose waiters sleep instead of spinning.
[[nodiscard]] Event make_event();
/// Both events must have completed.
[[nodiscard]] float milliseconds_between(const Event& start, const Event& end);

/// Host memory that the GPU copies at full speed. It stays valid whatever becomes of CUDA, and is
/// ordinary memory where it cannot be pinned. Any thread may use it.
[[nodiscard]] std::pmr::memory_resource* pinned_memory();

/// Memory on the device that use_device() chose. Any thread may use it. Throws cuda::Error.
[[nodiscard]] std::pmr::memory_resource* device_memory();

/// Chooses the process's device, for this thread and for device_memory().
void use_device(int device);
/// Makes that device this thread's too.
void join_device();
[[nodiscard]] int chosen_device();

/// Gives `to` the shape and colour of `from`, and queues the copy of its texels, between any kinds
/// of memory. `from` must live until the stream has passed the copy.
void copy_content(const ContentView& from, ContentBuffer& to, std::pmr::memory_resource* memory,
                  cudaStream_t stream);

/// The kernel's way of writing to an array, which it does not own.
class Surface {
 public:
  Surface() = default;
  explicit Surface(cudaArray_t array);
  Surface(Surface&& other) noexcept { *this = std::move(other); }
  Surface& operator=(Surface&& other) noexcept;
  ~Surface();

  [[nodiscard]] cudaSurfaceObject_t handle() const { return handle_; }
  [[nodiscard]] cudaArray_t array() const { return array_; }

 private:
  cudaArray_t array_ = nullptr;
  cudaSurfaceObject_t handle_ = 0;
};

/// An output in device memory, for when there is no GL texture to write to.
class DeviceOutput {
 public:
  explicit DeviceOutput(Size size);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_.handle(); }
  /// `host` must have this size, and is ready when the stream has passed the copy.
  void download(Image& host, cudaStream_t stream) const;

 private:
  Owner<cudaArray_t, cudaFreeArray> array_;
  Surface surface_;
  Size size_;
};

}  // namespace mullion::cuda
