#include "kernels/cuda/resources.h"

#include <atomic>

#include "kernels/cuda/error.h"

namespace mullion::cuda {
namespace {

std::size_t row_bytes(int pixels) {
  return static_cast<std::size_t>(pixels) * sizeof(Rgba8);
}

/// Registers memory of our own, since what cudaHostAlloc gives belongs to the CUDA context.
class PinnedMemory final : public std::pmr::memory_resource {
  // Pinning is by pages, and two registrations may not share one.
  static constexpr std::size_t kPage = 4096;
  static std::size_t whole_pages(std::size_t bytes) { return (bytes / kPage + 1) * kPage; }

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = std::pmr::new_delete_resource()->allocate(whole_pages(bytes), kPage);
    cudaHostRegister(memory, whole_pages(bytes), cudaHostRegisterPortable);
    return memory;
  }

  void do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
    cudaHostUnregister(memory);
    std::pmr::new_delete_resource()->deallocate(memory, whole_pages(bytes), kPage);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

class DeviceMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    join_device();
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return memory;
  }

  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    cudaFree(memory);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

std::atomic<int> the_device = 0;

}  // namespace

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync));
  return Event(event);
}

float milliseconds_between(const Event& start, const Event& end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return milliseconds;
}

std::pmr::memory_resource* pinned_memory() {
  static PinnedMemory memory;
  return &memory;
}

std::pmr::memory_resource* device_memory() {
  static DeviceMemory memory;
  return &memory;
}

void use_device(int device) {
  the_device = device;
  join_device();
  // Waiting threads sleep. FFmpeg also shares a context only if it is set so.
  check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
}

void join_device() {
  check(cudaSetDevice(the_device));
}

int chosen_device() {
  return the_device;
}

void copy_content(const ContentView& from, ContentBuffer& to, std::pmr::memory_resource* memory,
                  cudaStream_t stream) {
  to.reshape(from.shape, memory);
  to.colour() = from.colour;
  for (int plane = 0; plane < from.shape.plane_count(); ++plane) {
    const auto index = static_cast<std::size_t>(plane);
    check(cudaMemcpy2DAsync(to.row(plane, 0), static_cast<std::size_t>(to.view().pitches.at(index)),
                            from.planes.at(index), static_cast<std::size_t>(from.pitches.at(index)),
                            static_cast<std::size_t>(from.shape.row_bytes(plane)),
                            static_cast<std::size_t>(from.shape.size_of(plane).height),
                            cudaMemcpyDefault, stream));
  }
}

Surface::Surface(cudaArray_t array) : array_(array) {
  cudaResourceDesc description{};
  description.resType = cudaResourceTypeArray;
  description.res.array.array = array;
  check(cudaCreateSurfaceObject(&handle_, &description));
}

Surface& Surface::operator=(Surface&& other) noexcept {
  std::swap(array_, other.array_);
  std::swap(handle_, other.handle_);
  return *this;
}

Surface::~Surface() {
  if (array_ != nullptr) cudaDestroySurfaceObject(handle_);
}

DeviceOutput::DeviceOutput(Size size) : size_(size) {
  const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &format, static_cast<std::size_t>(size.width),
                        static_cast<std::size_t>(size.height), cudaArraySurfaceLoadStore));
  array_.reset(array);
  surface_ = Surface(array);
}

void DeviceOutput::download(Image& host, cudaStream_t stream) const {
  const std::size_t bytes = row_bytes(host.size().width);
  check(cudaMemcpy2DFromArrayAsync(host.row(0), bytes, array_.get(), 0, 0, bytes,
                                   static_cast<std::size_t>(host.size().height),
                                   cudaMemcpyDeviceToHost, stream));
}

}  // namespace mullion::cuda
