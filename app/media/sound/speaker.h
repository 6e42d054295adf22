// The default sound device, through SDL.
#pragma once

#include <functional>
#include <span>
#include <thread>

#include "support/clock.h"

namespace mullion {

/// It opens in the background, since that can be slow. With no device it stays silent, and looks
/// again every few seconds.
class Speaker {
 public:
  /// Fills stereo samples at kSoundRate, the first of which will be heard at about that instant.
  /// It is called on the device's own thread.
  using Source = std::function<void(Instant heard, std::span<float> samples)>;

  explicit Speaker(Source source);

 private:
  void run(const std::stop_token& stop);

  Source source_;
  std::jthread thread_;
};

}  // namespace mullion
