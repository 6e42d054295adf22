// The show's clock across the network, by GStreamer's time provider and client.
#pragma once

#include <memory>
#include <optional>

#include "remote/network.h"
#include "support/show_clock.h"

namespace mullion::nodes {

/// Spares GStreamer its search for plug-ins. It changes the environment, so call it before there
/// are threads.
void prepare_for_clocks();

/// Any of GStreamer's objects.
using GstOwner = std::unique_ptr<void, void (*)(void*)>;

/// Tells the time over UDP while it lives.
class ClockServer {
 public:
  /// Throws Error.
  ClockServer(const ShowClock& clock, const remote::Endpoint& endpoint);

 private:
  GstOwner provider_;
};

class ClockClient {
 public:
  /// The host must be an address. Make a new one for each run of the leader.
  explicit ClockClient(const remote::Endpoint& leader);

  /// What the show's clock should have as its offset. Nothing until a few replies have come.
  [[nodiscard]] std::optional<Duration> offset();
  /// How far the latest replies say that offset() is ahead.
  [[nodiscard]] Duration residual() const { return residual_; }

 private:
  GstOwner bus_;
  GstOwner client_;
  GstOwner estimate_;  // the client's own clock, which may be put back
  int replies_ = 0;
  Duration residual_{};
};

/// Brings `clock` towards `offset`, by no more than `rate` of the time `elapsed`. Beyond a tenth of
/// a second it jumps instead, and returns true.
bool steer(ShowClock& clock, Duration offset, Duration elapsed, double rate);

}  // namespace mullion::nodes
