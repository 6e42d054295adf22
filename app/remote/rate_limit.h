#pragma once

#include <algorithm>
#include <map>

#include "remote/network.h"
#include "support/clock.h"

namespace mullion::remote {

/// Lets each sender make so many calls a second, and save up one second's worth.
class RateLimit {
 public:
  explicit RateLimit(int per_second) : cost_(from_seconds(1.0 / per_second)) {}

  [[nodiscard]] bool admits(const Address& sender, Instant now = Clock::now()) {
    if (paid_until_.size() >= kMostSenders) {
      std::erase_if(paid_until_, [now](const auto& entry) { return entry.second <= now; });
      if (paid_until_.size() >= kMostSenders && !paid_until_.contains(sender)) return false;
    }
    Instant& until = paid_until_[sender];
    if (until + cost_ > now + std::chrono::seconds(1)) return false;
    until = std::max(until, now) + cost_;
    return true;
  }

 private:
  static constexpr std::size_t kMostSenders = 256;

  Duration cost_;
  std::map<Address, Instant> paid_until_;
};

}  // namespace mullion::remote
