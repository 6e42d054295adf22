#include "media/sound/sound_buffer.h"

#include <algorithm>
#include <cmath>

#include "media/clip.h"

namespace mullion {
namespace {

// In samples.
constexpr std::int64_t kTimestampJitter = kSoundRate / 200;
constexpr std::int64_t kMostHeld = std::int64_t{kSoundRate} * 300;
constexpr double kJumpBeyond = kSoundRate * 0.08;
constexpr double kErrorMemory = kSoundRate * 1.0;  // cards ask for sound in bursts
constexpr double kCatchUpOver = kSoundRate * 4.0;

constexpr double kMostBend = 0.003;

}  // namespace

void SoundBuffer::add(double time, std::span<const float> samples) {
  const std::scoped_lock lock(mutex_);
  const std::int64_t start = std::llround(time * kSoundRate);
  const std::int64_t played = cursor_ ? static_cast<std::int64_t>(*cursor_) - kSoundRate : first_;
  const std::int64_t stale = std::clamp<std::int64_t>(std::max(played, start - kMostHeld) - first_,
                                                      0, std::ssize(samples_) / 2);
  samples_.erase(samples_.begin(), samples_.begin() + 2 * stale);
  first_ += stale;
  if (samples_.empty() || start < first_) {
    samples_.clear();
    first_ = start;
  }
  if (std::abs(start - first_ - std::ssize(samples_) / 2) > kTimestampJitter) {
    samples_.resize(2 * static_cast<std::size_t>(start - first_));
  }
  samples_.insert(samples_.end(), samples.begin(), samples.end());
}

void SoundBuffer::clear() {
  const std::scoped_lock lock(mutex_);
  samples_.clear();
  cursor_.reset();
}

float SoundBuffer::sample_at(std::int64_t index, std::size_t channel) const {
  const auto at = static_cast<std::size_t>(2 * (index - first_)) + channel;
  return at < samples_.size() ? samples_[at] : 0;
}

void SoundBuffer::read(double time, float gain, std::span<float> out) {
  const std::scoped_lock lock(mutex_);
  const double wanted = time * kSoundRate;
  double cursor = cursor_.value_or(wanted);
  if (!cursor_ || std::abs(wanted - cursor) > kJumpBeyond) {
    cursor = std::round(wanted);
    mean_error_ = 0;
  }
  mean_error_ += (wanted - cursor - mean_error_) *
                 std::min(1.0, static_cast<double>(out.size()) / 2 / kErrorMemory);
  const double speed = 1 + std::clamp(mean_error_ / kCatchUpOver, -kMostBend, kMostBend);
  for (std::size_t pair = 0; pair + 1 < out.size(); pair += 2, cursor += speed) {
    const auto index = static_cast<std::int64_t>(std::floor(cursor));
    const auto t = static_cast<float>(cursor - std::floor(cursor));
    for (std::size_t channel = 0; channel < 2; ++channel) {
      // Lagrange's cubic through four samples.
      const auto at = [&](int offset) { return sample_at(index + offset, channel); };
      out[pair + channel] = gain * ((t + 1) * (t - 2) * (at(0) * (t - 1) - at(1) * t) / 2 +
                                    t * (t - 1) * (at(2) * (t + 1) - at(-1) * (t - 2)) / 6);
    }
  }
  cursor_ = cursor;
}

}  // namespace mullion
