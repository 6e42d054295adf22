// Move-only owners of FFmpeg's objects, and its errors as Error.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <cstdint>
#include <memory>
#include <string_view>

namespace mullion::av {

/// FFmpeg's freeing functions take the pointer's address.
template <auto Free>
struct Freer {
  template <typename T>
  void operator()(T* object) const {
    Free(&object);
  }
};

template <typename T, auto Free>
using Owner = std::unique_ptr<T, Freer<Free>>;

using Packet = Owner<AVPacket, av_packet_free>;
using Picture = Owner<AVFrame, av_frame_free>;
using Codec = Owner<AVCodecContext, avcodec_free_context>;

/// Throws Error, as "`doing` (FFmpeg's reason)", where `status` is negative.
int check(int status, std::string_view doing);

/// Not opened yet.
[[nodiscard]] Codec make_decoder(const AVCodec* codec, const AVStream& stream);

// These moved between FFmpeg 5 and 7.
[[nodiscard]] std::int64_t duration_of(const AVFrame& frame);
[[nodiscard]] bool is_interlaced(const AVFrame& frame);
/// Null where there is none.
[[nodiscard]] const std::int32_t* display_matrix_of(const AVStream& stream);

}  // namespace mullion::av
