// All that the media layer needs of CUDA. In a build without it, no frame is ever on a device.
#pragma once

#include "media/frame.h"

struct AVBufferRef;

namespace mullion {

/// FFmpeg's handle on the CUDA context that the kernels use, or null. The caller owns it.
[[nodiscard]] AVBufferRef* open_decoding_device();

/// Copies NVDEC's output within the card. A frame then holds nothing of the decoder's small pool,
/// and outlives it. Throws Error.
void keep_on_device(const ContentView& decoded, Frame& frame);

/// The frame's content in host memory: its own, or else a copy in `spare`. Throws.
[[nodiscard]] ContentView view_on_host(const Frame& frame, ContentBuffer& spare);

}  // namespace mullion
