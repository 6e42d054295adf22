#pragma once

#include "kernels/content.h"
#include "media/video/ffmpeg.h"

struct AVPixFmtDescriptor;

namespace mullion {

/// The picture's own tag, or for an untagged one, BT.709 if it is HD and else BT.601.
[[nodiscard]] AVColorSpace matrix_of(const AVFrame& picture);
[[nodiscard]] bool has_full_range(const AVFrame& picture);

/// Its matrix and siting count only for a YUV layout. `peak_nits` is the clip's HDR peak: some
/// pictures restate it.
[[nodiscard]] VideoColour colour_of(const AVFrame& picture, const AVPixFmtDescriptor& layout,
                                    double& peak_nits);

}  // namespace mullion
