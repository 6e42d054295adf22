#include "media/video/sound_decoder.h"

extern "C" {
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
}

namespace mullion {

SoundDecoder::SoundDecoder(const AVStream& stream)
    : codec_(av::make_decoder(avcodec_find_decoder(stream.codecpar->codec_id), stream)) {
  av::check(avcodec_open2(codec_.get(), nullptr, nullptr), "cannot start its decoder");
}

void SoundDecoder::free_resampler(SwrContext** resampler) {
  swr_free(resampler);
}

void SoundDecoder::decode(const AVPacket& packet) {
  if (avcodec_send_packet(codec_.get(), &packet) < 0) return;
  const av::Picture sound(av_frame_alloc());
  while (avcodec_receive_frame(codec_.get(), sound.get()) >= 0) resample(*sound);
}

void SoundDecoder::resample(const AVFrame& sound) {
  const std::array<int, 3> wanted{sound.sample_rate, sound.format, sound.ch_layout.nb_channels};
  if (std::exchange(resampler_is_for_, wanted) != wanted) {
    AVChannelLayout stereo{};
    av_channel_layout_default(&stereo, 2);
    AVChannelLayout theirs = sound.ch_layout;  // borrowed: FFmpeg 5 lacks a const here
    SwrContext* resampler = nullptr;
    swr_alloc_set_opts2(&resampler, &stereo, AV_SAMPLE_FMT_FLT, kSoundRate, &theirs,
                        static_cast<AVSampleFormat>(sound.format), sound.sample_rate, 0, nullptr);
    resampler_.reset(resampler);
    if (resampler_)
      av_opt_set_double(resampler, "rematrix_maxval", 1, 0);  // surround must not clip
    if (resampler_ && swr_init(resampler) < 0) resampler_.reset();
  }
  if (!resampler_) return;

  double time = reached_;
  if (sound.best_effort_timestamp != AV_NOPTS_VALUE) {
    time = static_cast<double>(sound.best_effort_timestamp) * av_q2d(codec_->pkt_timebase) -
           static_cast<double>(swr_get_delay(resampler_.get(), kSoundRate)) / kSoundRate;
  }
  const int room = std::max(0, swr_get_out_samples(resampler_.get(), sound.nb_samples));
  std::vector<float> samples(2 * static_cast<std::size_t>(room));
  auto* out = reinterpret_cast<std::uint8_t*>(samples.data());
  const int count =
      swr_convert(resampler_.get(), &out, room,
                  const_cast<const std::uint8_t**>(sound.extended_data), sound.nb_samples);
  if (count <= 0 || time == kNotDue) return;
  samples.resize(2 * static_cast<std::size_t>(count));
  chunks_.push_back({time, std::move(samples)});
  reached_ = time + 1.0 * count / kSoundRate;
}

void SoundDecoder::take(double origin, const SoundSink& sink) {
  for (const Chunk& chunk : chunks_) sink(chunk.time - origin, chunk.samples);
  chunks_.clear();
}

void SoundDecoder::flush() {
  avcodec_flush_buffers(codec_.get());
  resampler_is_for_ = {};
  chunks_.clear();
  reached_ = kNotDue;
}

}  // namespace mullion
