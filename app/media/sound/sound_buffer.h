// Sound laid out on a player's timeline, and read at the pace of a sound card.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>

namespace mullion {

/// Samples are stereo, at kSoundRate. Thread-safe.
class SoundBuffer {
 public:
  /// Whatever lay at or after `time` is replaced.
  void add(double time, std::span<const float> samples);
  void clear();

  /// Fills `out` with the sound from about `time` on. The picture's clock leads: a card that runs
  /// fast or slow is followed by bending the pitch, too little to hear, and a larger error by a
  /// jump. It does not allocate.
  void read(double time, float gain, std::span<float> out);

 private:
  [[nodiscard]] float sample_at(std::int64_t index, std::size_t channel) const;

  std::mutex mutex_;
  std::deque<float> samples_;
  std::int64_t first_ = 0;        // the index on the timeline of the first pair held
  std::optional<double> cursor_;  // and of the next one to be read
  double mean_error_ = 0;
};

}  // namespace mullion
