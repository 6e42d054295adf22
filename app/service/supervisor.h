// Mullion's side of running under systemd. Without it, none of this does anything.
#pragma once

#include <optional>

#include "support/clock.h"

namespace mullion {

[[nodiscard]] bool is_supervised();

/// Says that the show is up at the first beat, and feeds the watchdog from then on. One thread.
class Heartbeat {
 public:
  Heartbeat();
  void operator()();

 private:
  Duration interval_ = Duration::max();
  std::optional<Instant> last_;
};

/// From now on the watchdog is not fed, and the time allowed for stopping counts instead.
void announce_stopping();

}  // namespace mullion
