// When a supervised show that has lost CUDA should give up the CPU and start afresh.
#pragma once

#include <optional>

#include "support/clock.h"
#include "support/files.h"

namespace mullion {

/// A restart blanks the wall, so each waits twice as long as the one before: from ten seconds up to
/// an hour. An hour on CUDA forgets them.
class RestartPolicy {
 public:
  struct Sample {
    Instant time;
    std::int64_t frames = 0;
    double refresh_rate = 0;
    bool has_cuda = false;
    bool has_lost_cuda = false;  // in this process
  };

  /// `count_file` carries the number of restarts from one process to the next.
  explicit RestartPolicy(Path count_file);

  /// Once it has said so, the restart counts.
  [[nodiscard]] bool wants_restart(const Sample& now);

 private:
  [[nodiscard]] Duration patience() const;
  void store(int restarts);

  Path count_file_;
  int restarts_ = 0;
  std::optional<Sample> window_start_;
  std::optional<Instant> first_seen_;
  std::optional<Instant> slow_since_;
};

}  // namespace mullion
