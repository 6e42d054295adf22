#include "media/video/gpu_frames.h"

#ifdef MULLION_HAS_CUDA

extern "C" {
#include <libavutil/hwcontext.h>
}

#include "kernels/cuda/error.h"
#include "kernels/cuda/resources.h"
#include "support/error.h"

namespace mullion {
namespace {

/// AV_CUDA_USE_PRIMARY_CONTEXT, whose header needs the driver API's.
constexpr int kUsePrimaryContext = 1;

void copy_and_wait(const ContentView& from, ContentBuffer& to, std::pmr::memory_resource* memory,
                   cudaStream_t stream) {
  try {
    cuda::join_device();
    cuda::copy_content(from, to, memory, stream);
    cuda::check(cudaStreamSynchronize(stream));
  } catch (const cuda::Error& error) {
    throw Error("a frame cannot be copied on the GPU: {}", error.what());
  }
}

}  // namespace

AVBufferRef* open_decoding_device() {
  AVBufferRef* device = nullptr;
  av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_CUDA,
                         std::to_string(cuda::chosen_device()).c_str(), nullptr,
                         kUsePrimaryContext);
  return device;
}

void keep_on_device(const ContentView& decoded, Frame& frame) {
  // FFmpeg finishes the picture on the default stream.
  copy_and_wait(decoded, frame.device_planes(), cuda::device_memory(), cudaStreamLegacy);
}

ContentView view_on_host(const Frame& frame, ContentBuffer& spare) {
  if (!frame.is_on_device) return frame.view();
  copy_and_wait(frame.view(), spare, cuda::pinned_memory(), cudaStreamPerThread);
  return spare.view();
}

}  // namespace mullion

#else

#include <stdexcept>

namespace mullion {

AVBufferRef* open_decoding_device() {
  return nullptr;
}

void keep_on_device(const ContentView& /*decoded*/, Frame& /*frame*/) {
  throw std::logic_error("a frame was decoded on a device that cannot be opened");
}

ContentView view_on_host(const Frame& frame, ContentBuffer& /*spare*/) {
  return frame.view();
}

}  // namespace mullion

#endif
