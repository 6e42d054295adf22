#include "media/video/ffmpeg.h"

#include <array>

#include "support/error.h"

namespace mullion::av {

int check(int status, std::string_view doing) {
  if (status >= 0) return status;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw Error("{} ({})", doing, reason.data());
}

Codec make_decoder(const AVCodec* codec, const AVStream& stream) {
  if (codec == nullptr)
    throw Error("FFmpeg has no decoder for {}", avcodec_get_name(stream.codecpar->codec_id));
  Codec decoder(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), "cannot set up a decoder");
  decoder->pkt_timebase = stream.time_base;
  return decoder;
}

#if LIBAVCODEC_VERSION_MAJOR >= 61

std::int64_t duration_of(const AVFrame& frame) {
  return frame.duration;
}

bool is_interlaced(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
}

const std::int32_t* display_matrix_of(const AVStream& stream) {
  const AVPacketSideData* matrix =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return matrix != nullptr ? reinterpret_cast<const std::int32_t*>(matrix->data) : nullptr;
}

#else
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // as they are in FFmpeg 6

std::int64_t duration_of(const AVFrame& frame) {
  return frame.pkt_duration;
}

bool is_interlaced(const AVFrame& frame) {
  return frame.interlaced_frame != 0;
}

const std::int32_t* display_matrix_of(const AVStream& stream) {
  return reinterpret_cast<const std::int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
}

#endif

}  // namespace mullion::av
