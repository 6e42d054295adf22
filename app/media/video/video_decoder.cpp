#include "media/video/video_decoder.h"

#include <algorithm>
#include <array>

#include "media/video/gpu_frames.h"

namespace mullion {
namespace {

/// A decoder that only ever fails would otherwise never return.
constexpr int kMostFailuresInARow = 1000;
/// Some streams never have a key frame.
constexpr std::size_t kMostPacketsKept = 600;

/// WebM keeps alpha in a second stream, which only libvpx decodes.
bool has_side_alpha(const AVStream& stream) {
  const AVDictionaryEntry* mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
  return stream.codecpar->codec_id == AV_CODEC_ID_VP9 && mode != nullptr && *mode->value == '1';
}

/// Interlaced video stays in software, where the deinterlacer is.
bool suits_nvdec(const AVCodecParameters& stream) {
  constexpr std::array kCodecs{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9,
                               AV_CODEC_ID_AV1};
  return std::ranges::count(kCodecs, stream.codec_id) > 0 &&
         (stream.field_order == AV_FIELD_PROGRESSIVE || stream.field_order == AV_FIELD_UNKNOWN);
}

/// Null where the GPU is not to be had.
av::Codec make_gpu_decoder(const AVStream& stream) {
  // FFmpeg's preferred AV1 decoder is software only, and the one named after the codec is not.
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* named = avcodec_find_decoder_by_name(avcodec_get_name(id));
  av::Codec codec = av::make_decoder(named != nullptr ? named : avcodec_find_decoder(id), stream);
  codec->hw_device_ctx = open_decoding_device();
  if (codec->hw_device_ctx == nullptr) return nullptr;
  codec->thread_count = 1;
  // Refusing is better than FFmpeg's own fallback, which would keep the single thread.
  codec->get_format = [](AVCodecContext*, const AVPixelFormat* offered) {
    while (*offered != AV_PIX_FMT_NONE && *offered != AV_PIX_FMT_CUDA) ++offered;
    return *offered;
  };
  return avcodec_open2(codec.get(), nullptr, nullptr) >= 0 ? std::move(codec) : nullptr;
}

}  // namespace

VideoDecoder::VideoDecoder(const AVStream& stream, bool is_live,
                           const std::function<bool()>& may_use_gpu)
    : stream_(stream), is_live_(is_live) {
  if (suits_nvdec(*stream.codecpar) && !has_side_alpha(stream) && may_use_gpu())
    codec_ = make_gpu_decoder(stream);
  if (!codec_) open_software();
}

void VideoDecoder::open_software() {
  const AVCodec* libvpx =
      has_side_alpha(stream_) ? avcodec_find_decoder_by_name("libvpx-vp9") : nullptr;
  codec_ = av::make_decoder(
      libvpx != nullptr ? libvpx : avcodec_find_decoder(stream_.codecpar->codec_id), stream_);
  codec_->thread_count = 0;  // by the number of cores
  // Each frame thread delays the picture by a frame.
  if (is_live_) codec_->thread_type = FF_THREAD_SLICE;
  av::check(avcodec_open2(codec_.get(), nullptr, nullptr), "cannot start its decoder");
}

void VideoDecoder::leave_gpu() {
  open_software();
  has_ended_ = false;
}

av::Packet VideoDecoder::next_packet(const std::function<av::Packet()>& supply) {
  if (!is_on_gpu() && !since_key_frame_.empty()) {
    av::Packet again = std::move(since_key_frame_.front());
    since_key_frame_.pop_front();
    return again;
  }
  av::Packet packet = supply();
  if (!packet || !is_on_gpu()) return packet;
  if ((packet->flags & AV_PKT_FLAG_KEY) != 0 || since_key_frame_.size() == kMostPacketsKept)
    since_key_frame_.clear();
  since_key_frame_.emplace_back(av_packet_clone(packet.get()));
  return packet;
}

av::Picture VideoDecoder::decode(const std::function<av::Packet()>& supply) {
  av::Picture picture(av_frame_alloc());
  for (int failures = 0;;) {
    int status = avcodec_receive_frame(codec_.get(), picture.get());
    if (status == AVERROR_EOF) return nullptr;
    if (status >= 0 && is_on_gpu() && av::is_interlaced(*picture)) {
      status = AVERROR(ENOSYS);  // the deinterlacer is in software
    } else if (status >= 0) {
      const std::int64_t timestamp = picture->best_effort_timestamp;
      if (is_on_gpu()) last_from_gpu_ = timestamp;
      if (is_on_gpu() || timestamp == AV_NOPTS_VALUE || timestamp > last_from_gpu_) return picture;
    }
    if (status == AVERROR(EAGAIN))
      status = avcodec_send_packet(codec_.get(), next_packet(supply).get());
    if (status < 0 && is_on_gpu()) leave_gpu();
    if (status < 0 && ++failures == kMostFailuresInARow) av::check(status, "cannot be decoded");
  }
}

std::optional<VideoDecoder::Picture> VideoDecoder::take_field() {
  av::Picture field = deinterlacer_ ? deinterlacer_->pull() : nullptr;
  if (!field) return std::nullopt;
  // Both fields carry their frame's tag.
  const bool is_second = std::exchange(last_source_, field->opaque) == field->opaque;
  const auto timestamp = field->pts == AV_NOPTS_VALUE
                             ? std::nullopt
                             : std::optional(static_cast<double>(field->pts) / 2);
  return Picture{std::move(field), timestamp, true, is_second};
}

std::optional<VideoDecoder::Picture> VideoDecoder::next(const std::function<av::Packet()>& supply) {
  while (true) {
    if (auto field = take_field()) return field;
    if (has_ended_) return std::nullopt;
    av::Picture picture = decode(supply);
    has_ended_ = !picture;
    if (picture) {
      picture->pts = picture->best_effort_timestamp;
      picture->opaque = &tags_.at(pushed_++ % tags_.size());
      if (deinterlacer_ && !deinterlacer_->suits(*picture)) deinterlacer_.reset();
    }
    // PNG's interlacing has nothing to do with fields.
    const bool is_png = codec_->codec_id == AV_CODEC_ID_PNG || codec_->codec_id == AV_CODEC_ID_APNG;
    if (picture && !deinterlacer_ && !is_png && av::is_interlaced(*picture))
      deinterlacer_.emplace(*picture, codec_->pkt_timebase);
    if (deinterlacer_) {
      deinterlacer_->push(picture.get());
    } else if (picture) {
      const auto timestamp = picture->pts == AV_NOPTS_VALUE
                                 ? std::nullopt
                                 : std::optional(static_cast<double>(picture->pts));
      return Picture{std::move(picture), timestamp};
    }
  }
}

void VideoDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  since_key_frame_.clear();
  last_from_gpu_.reset();
  deinterlacer_.reset();
  last_source_ = nullptr;
  has_ended_ = false;
}

}  // namespace mullion
