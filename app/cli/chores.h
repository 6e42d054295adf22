// What the main thread does at every turn besides its windows.
#pragma once

#include "cli/arguments.h"
#include "nodes/node.h"
#include "service/restart_policy.h"

namespace mullion::cli {

/// The first signal ends the run in good order. A second one of the same kind is not caught.
void catch_interrupts();

class Chores {
 public:
  /// Throws Error where a port cannot be opened, except in a show, which keeps trying.
  Chores(Session& session, NetworkOptions network, const PlayArguments& arguments);

  /// Returns whether to go on.
  bool operator()();

  /// Between turns. It also bounds the share of the processor that a flood can take.
  [[nodiscard]] Duration rest() const;
  [[nodiscard]] bool wants_restart() const { return wants_restart_; }
  /// A line for each.
  [[nodiscard]] std::vector<std::string> ports() const;

 private:
  void open_ports();

  Session& session_;
  NetworkOptions network_;
  bool waits_for_ports_;
  Instant retry_ports_ = Instant::max();
  std::optional<remote::Remote> remote_;
  std::unique_ptr<nodes::Node> node_;
  std::optional<RestartPolicy> restart_policy_;
  bool wants_restart_ = false;
  Instant trimmed_ = Clock::now();
};

}  // namespace mullion::cli
