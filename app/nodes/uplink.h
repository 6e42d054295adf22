// A follower's line to its leader, on a thread of its own. Thread-safe.
#pragma once

#include "nodes/protocol.h"
#include "remote/network.h"

namespace mullion::nodes {

class Uplink {
 public:
  struct News {
    std::shared_ptr<const LeaderState> state;  // the last; the same object while it holds
    remote::Endpoint address;                  // that it came from, in digits
    Instant heard;
    std::string problem;  // why the last request failed, or empty
  };

  Uplink(remote::Endpoint leader, std::string token, FollowerReport first);

  /// The versions in it are filled in here.
  void report(FollowerReport report) { report_.set(std::move(report)); }
  [[nodiscard]] News news() const { return news_.get(); }

 private:
  void run(const std::stop_token& stop);
  /// Until a request fails. Throws Error.
  void talk_to(const remote::Endpoint& address, const std::stop_token& stop);

  remote::Endpoint leader_;
  std::string token_;
  Shared<FollowerReport> report_;
  Shared<News> news_;
  std::jthread thread_;
};

}  // namespace mullion::nodes
