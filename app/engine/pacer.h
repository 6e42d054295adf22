// When each frame goes out, and which moment of the content it shows.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/clock.h"

namespace mullion {

enum class Pacing : std::uint8_t {
  kVsync,  // the windows' swaps set the pace
  kTimer,  // they do not wait, or there are none
  kUncapped,
};

[[nodiscard]] std::string_view name_of(Pacing pacing);

/// Keeps a grid of refreshes in step with the clock. It never sleeps or reads the clock itself.
class Pacer {
 public:
  struct Slot {
    Instant release;  // when to hand the frame to the windows
    int missed;       // refreshes that went by without a new frame
  };

  explicit Pacer(Instant start) : due_(start), last_release_(start) {}

  /// The moment that the next frame should show. Paced frames get moments on the grid, so that
  /// the scheduler's jitter never reaches the content.
  [[nodiscard]] Instant next_moment() const { return due_; }

  /// Moves the grid, by half a period at most, to pass through `instant`.
  void align(Instant instant, Duration period);

  /// For a frame that is ready `now`.
  Slot schedule(Instant now, Pacing pacing, Duration period);
  /// For a timer's frame that goes out only `now`, since the thread overslept. Returns the
  /// refreshes that this has cost.
  int catch_up(Instant now, Duration period);

 private:
  Instant due_;
  Instant last_release_;
};

/// Under vsync, the refreshes skipped between two presents that far apart.
[[nodiscard]] int refreshes_skipped(Duration interval, Duration period);

}  // namespace mullion
