#pragma once

#include <string>

#include "support/show_clock.h"

namespace mullion {

/// Where a programme stands at one moment, in terms that hold on every node.
struct Cue {
  std::string item;       // the fingerprint() of its name; empty for the first
  std::size_t place = 0;  // tells apart items of one name
  int step = 0;           // so many items on from that one
  double seconds = 0;     // past the item's end, they run on into the next
  ShowTime at{};
  bool is_paused = false;

  /// The same run of the programme, at another moment.
  [[nodiscard]] Cue moved_to(ShowTime time) const {
    Cue moved = *this;
    moved.seconds += is_paused ? 0 : to_seconds(time - at);
    moved.at = time;
    return moved;
  }

  bool operator==(const Cue&) const = default;
};

}  // namespace mullion
