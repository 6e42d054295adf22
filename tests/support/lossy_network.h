// Network namespaces of the test's own, joined by a relay that delays and loses packets. It needs
// root.
#pragma once

#include <atomic>
#include <thread>

#include "support/clock.h"
#include "tests/support/process.h"

namespace mullion::test {

/// A host whose crystal is off. All hosts really share one, so the relay moves the times that this
/// host is told instead, and the judge moves the times in its log to match.
struct Drift {
  double ppm = 0;  // slow
  Instant since;

  /// What the host has lost by then.
  [[nodiscard]] Duration lost_by(Instant time) const {
    return from_seconds(to_seconds(time - since) * ppm * 1e-6);
  }
};

/// Host N is 10.77.0.N+1. Each packet takes 5 ± 2 ms, uniformly, and 2% are lost.
class LossyNetwork {
 public:
  /// One for each host.
  explicit LossyNetwork(std::vector<Drift> drifts);
  LossyNetwork(const LossyNetwork&) = delete;
  LossyNetwork& operator=(const LossyNetwork&) = delete;
  ~LossyNetwork();

  /// Runs it on that host, with CLOCK_MONOTONIC so many seconds ahead.
  [[nodiscard]] static Arguments on(int host, int clock_offset, const Arguments& command);

  /// Nothing gets through while it is set.
  std::atomic<bool> is_cut = false;

 private:
  void relay(const std::stop_token& stop) const;

  std::vector<Drift> drifts_;
  std::vector<FileHandle> tunnels_;
  std::jthread thread_;
};

}  // namespace mullion::test
