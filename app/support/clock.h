// The one clock: CLOCK_MONOTONIC.
#pragma once

#include <chrono>

namespace mullion {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Duration = Clock::duration;

constexpr double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

constexpr float to_milliseconds(Duration duration) {
  return std::chrono::duration<float, std::milli>(duration).count();
}

constexpr Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

inline float milliseconds_since(Instant start) {
  return to_milliseconds(Clock::now() - start);
}

}  // namespace mullion
