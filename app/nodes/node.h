// A process's part in a wall that several share. Main thread only.
#pragma once

#include "engine/session.h"
#include "remote/network.h"

namespace mullion::nodes {

class Node {
 public:
  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  /// Between the session's updates. It never waits.
  virtual void update() = 0;
  [[nodiscard]] virtual std::string describe() const = 0;
};

// The session must have that role, and outlive the node. Both throw Error.
/// It serves all of the HTTP interface on that port, and the clock on the same number in UDP.
[[nodiscard]] std::unique_ptr<Node> make_leader(Session& session, const remote::Endpoint& endpoint,
                                                const std::string& token);
[[nodiscard]] std::unique_ptr<Node> make_follower(Session& session, const remote::Endpoint& leader,
                                                  const std::string& token);

}  // namespace mullion::nodes
