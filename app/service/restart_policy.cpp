#include "service/restart_policy.h"

#include <algorithm>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

constexpr Duration kWindow = 2s;
constexpr double kLeastShareOfRate = 0.9;
constexpr int kMostCounted = 16;

}  // namespace

RestartPolicy::RestartPolicy(Path count_file) : count_file_(std::move(count_file)) {
  try {
    const double count = parse_number(read_file(count_file_, kMebibyte)).value_or(0);
    restarts_ = static_cast<int>(std::clamp<double>(count, 0, kMostCounted));
  } catch (const Error&) {
    restarts_ = 0;
  }
}

Duration RestartPolicy::patience() const {
  return std::min<Duration>(10s * (1 << restarts_), 1h);
}

bool RestartPolicy::wants_restart(const Sample& now) {
  if (!first_seen_) first_seen_ = now.time;
  if (now.has_cuda && restarts_ > 0 && now.time - *first_seen_ >= 1h) store(0);
  // After a restart the driver may still be broken, and then CUDA never starts.
  const bool misses_cuda = now.has_lost_cuda || (!now.has_cuda && restarts_ > 0);
  if (!misses_cuda || !window_start_) window_start_ = now;
  if (now.time - window_start_->time < kWindow) return false;

  const Sample start = *window_start_;
  window_start_ = now;
  const double rate =
      static_cast<double>(now.frames - start.frames) / to_seconds(now.time - start.time);
  if (rate >= kLeastShareOfRate * now.refresh_rate) {
    slow_since_.reset();
    return false;
  }
  if (!slow_since_) slow_since_ = start.time;
  if (now.time - *slow_since_ < patience()) return false;
  log::error("without CUDA the show runs at {:.0f} of {:.0f} frames a second, so it restarts", rate,
             now.refresh_rate);
  store(std::min(restarts_ + 1, kMostCounted));
  return true;
}

void RestartPolicy::store(int restarts) try {
  restarts_ = restarts;
  make_folder(count_file_.parent_path());
  write_atomically(count_file_, std::to_string(restarts));
} catch (const Error& error) {
  log::warning("{}", error.what());
}

}  // namespace mullion
