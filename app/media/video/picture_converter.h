// From FFmpeg's pictures to frames. One thread at a time. Members throw Error.
#pragma once

#include "media/stills/raster.h"
#include "media/video/ffmpeg.h"

struct SwsContext;

namespace mullion {

/// Whether its raster needs them.
[[nodiscard]] bool has_16_bits(const AVFrame& picture);

class PictureConverter {
 public:
  /// Planar YUV stays as it is, on the host or on the card, for the kernel to convert. Anything
  /// else, and anything with alpha, goes through to_raster().
  void store(const AVFrame& picture, Frame& frame);

  /// Valid until the next call.
  const Raster& to_raster(const AVFrame& picture);

 private:
  static void free_scaler(SwsContext** scaler);

  av::Owner<SwsContext, free_scaler> scaler_;
  std::array<int, 5> scaler_is_for_{};  // width, height, format, matrix, range
  Raster raster_;
  double peak_nits_ = 1000;  // the usual grade, until the clip says otherwise
};

}  // namespace mullion
