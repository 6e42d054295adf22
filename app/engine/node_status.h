#pragma once

#include <cstdint>
#include <string>

namespace mullion {

enum class Role : std::uint8_t { kAlone, kLeader, kFollower };

/// How one process of a shared wall is doing.
struct NodeStatus {
  std::string name;
  bool is_in_contact = false;  // with the leader, which is with itself
  double frames_per_second = 0;
  double clock_error_ms = 0;  // its own estimate of how far it is ahead of the leader
  std::int64_t missed = 0;
  std::string problem;
};

}  // namespace mullion
