// All that can be done remotely, whether the call came by HTTP or by OSC. Main thread only.
#pragma once

#include "engine/session.h"
#include "remote/json.h"

namespace mullion::remote {

enum class Verb : std::uint8_t { kRead, kSet, kDo };

struct Call {
  Verb verb;
  std::string_view path;  // such as /screens/left/gain
  Json value;
  std::string gesture;  // calls in a row that share one are undone together
};

class Api {
 public:
  explicit Api(Session& running) : session(running) {}

  /// Returns the value as it now stands, or null after an action. Throws Error.
  Json answer(const Call& call);

  /// Whether the path is something to do, rather than a value.
  [[nodiscard]] static bool is_action(std::string_view path);

  Session& session;
  Instant recording_started;
};

/// For the manual: each path, what it takes, and its meaning.
[[nodiscard]] std::vector<std::array<std::string_view, 3>> describe_routes();

}  // namespace mullion::remote
