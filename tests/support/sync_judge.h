// Judges how well nodes kept together, from their frame logs and this machine's clock alone.
#pragma once

#include <vector>

#include "support/files.h"
#include "tests/support/lossy_network.h"

namespace mullion::test {

struct NodeLog {
  Path path;
  int clock_offset = 0;  // seconds that its CLOCK_MONOTONIC was ahead of this machine's
  Drift drift;
};

struct Verdict {
  double clock_error_p99_ms = 0;  // of the worst follower
  double worst_clock_error_ms = 0;
  std::int64_t most_frames_apart = 0;  // between any two nodes, at any instant
  double share_apart = 0;              // of the time, with any difference at all
  int seeks = 0;
  double seconds = 0;  // that had two nodes or more
};

/// The leader's is first. The content is one clip of `clip_frames`, looping. The first `grace`
/// seconds of each log do not count.
[[nodiscard]] Verdict judge_sync(const std::vector<NodeLog>& logs, std::int64_t clip_frames,
                                 double grace);

}  // namespace mullion::test
