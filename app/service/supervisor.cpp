#include "service/supervisor.h"

#include <systemd/sd-daemon.h>

#include <cstdlib>

namespace mullion {

bool is_supervised() {
  return std::getenv("NOTIFY_SOCKET") != nullptr;
}

Heartbeat::Heartbeat() {
  std::uint64_t microseconds = 0;
  if (sd_watchdog_enabled(0, &microseconds) > 0)
    interval_ = std::chrono::microseconds(microseconds / 4);
}

void Heartbeat::operator()() {
  const Instant now = Clock::now();
  if (last_ && now - *last_ < interval_) return;
  sd_notify(0, last_ ? "WATCHDOG=1" : "READY=1");
  last_ = now;
}

void announce_stopping() {
  sd_notify(0, "STOPPING=1");
}

}  // namespace mullion
