// Packets of sound to stereo samples at kSoundRate. One thread at a time.
#pragma once

#include <vector>

#include "media/clip.h"
#include "media/video/ffmpeg.h"

struct SwrContext;

namespace mullion {

class SoundDecoder {
 public:
  /// Throws Error.
  explicit SoundDecoder(const AVStream& stream);

  /// A broken packet is only a moment of silence.
  void decode(const AVPacket& packet);
  /// The time, on the stream's own clock, up to which sound has been decoded.
  [[nodiscard]] double reached() const { return reached_; }
  /// Hands over what is decoded, with `origin` as time zero.
  void take(double origin, const SoundSink& sink);
  /// Forgets everything, as after a seek.
  void flush();

 private:
  struct Chunk {
    double time;
    std::vector<float> samples;
  };

  static void free_resampler(SwrContext** resampler);
  void resample(const AVFrame& sound);

  av::Codec codec_;
  av::Owner<SwrContext, free_resampler> resampler_;
  std::array<int, 3> resampler_is_for_{};  // rate, format, channels
  std::vector<Chunk> chunks_;
  double reached_ = kNotDue;
};

}  // namespace mullion
