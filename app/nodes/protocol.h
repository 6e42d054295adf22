// What a follower and its leader tell each other.
//
// A follower POSTs its report to /api/follow, over and over. The leader holds each request until it
// has news, and answers with its whole state, less what that follower has already. So a lost
// message, a restart and a late start all mend themselves at the next answer.
#pragma once

#include <set>

#include "engine/node_status.h"
#include "engine/shared_playback.h"
#include "nodes/inventory.h"

namespace mullion::nodes {

/// A node that has been silent for so long counts as lost.
inline constexpr Duration kLostAfter = std::chrono::seconds(3);

/// Of a leader's state, and of its parts that can be large.
struct Versions {
  std::string run;  // another at each start
  std::int64_t state = 0;
  std::int64_t wall = 0;
  std::int64_t order = 0;
  std::int64_t files = 0;

  bool operator==(const Versions&) const = default;
};

/// Paths in it are as the leader's wall file would have them. Each shared part is the same object
/// while its version stays.
struct LeaderState {
  Versions versions;
  std::shared_ptr<const Wall> wall;
  std::shared_ptr<const Order> order;
  std::shared_ptr<const Manifest> files;
  Controls controls;  // those that copy_shared_controls() copies
  ShowTime change_time{};
  std::optional<Cue> position;

  bool operator==(const LeaderState&) const = default;
};

/// What a follower is showing, for a leader that has restarted to take up.
struct ShowSoFar {
  std::string run;      // of the leader that ordered it
  std::string content;  // its fingerprint_of(), since a playlist can be longer than a request
  const Pattern* pattern = &patterns().front();
  Cue position;
  std::optional<Cue> behind_pattern;
  bool is_blacked_out = false;
};

struct FollowerReport {
  NodeStatus status;
  Versions has;
  std::string instance;  // another at each start
  std::optional<ShowSoFar> show;
};

/// Of random letters.
[[nodiscard]] std::string new_run_name();

/// The same on a follower as on its leader.
[[nodiscard]] std::string fingerprint_of(const Content& content);

/// Those that change the picture on every node.
void copy_shared_controls(const Controls& from, Controls& to);
/// Every path that the picture depends on.
[[nodiscard]] std::set<std::string> spellings_in(const LeaderState& state);

[[nodiscard]] std::string format_report(const FollowerReport& report);
/// Throws Error.
[[nodiscard]] FollowerReport parse_report(std::string_view text);

/// Without what the follower `has` already. `its_wall` is the wall of that version, or null.
[[nodiscard]] std::string format_state(const LeaderState& state, const Versions& has,
                                       const Wall* its_wall);
/// What the text leaves out comes from `earlier`. Throws Error.
[[nodiscard]] LeaderState parse_state(std::string_view text, const LeaderState& earlier);

}  // namespace mullion::nodes
