// The clock that the nodes of a wall share.
#pragma once

#include <atomic>

#include "support/clock.h"

namespace mullion {

/// Since 1970, as the leader reckons it.
using ShowTime = Duration;

/// The one clock plus an offset. That starts at the time of day, so that a leader that is started
/// again carries on the time that its followers have. Thread-safe.
class ShowClock {
 public:
  [[nodiscard]] ShowTime at(Instant instant) const { return instant.time_since_epoch() + offset(); }
  [[nodiscard]] ShowTime now() const { return at(Clock::now()); }

  [[nodiscard]] Duration offset() const { return offset_; }
  void set_offset(Duration offset) { offset_ = offset; }

 private:
  std::atomic<Duration> offset_ =
      std::chrono::system_clock::now().time_since_epoch() - Clock::now().time_since_epoch();
};

}  // namespace mullion
