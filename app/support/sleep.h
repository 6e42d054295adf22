#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "support/clock.h"

namespace mullion {

/// Returns false, and early, once `stop` is asked.
inline bool sleep_unless_stopped(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, duration,
                                                 [&stop] { return stop.stop_requested(); });
}

}  // namespace mullion
