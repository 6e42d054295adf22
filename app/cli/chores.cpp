#include "cli/chores.h"

#include <csignal>

#include "service/supervisor.h"
#include "support/error.h"
#include "support/heap.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> is_interrupted = false;

}  // namespace

void catch_interrupts() {
  struct sigaction handling{};
  handling.sa_handler = [](int) { is_interrupted = true; };
  handling.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &handling, nullptr);
  // A log that can no longer be written must not end the show.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

Chores::Chores(Session& session, NetworkOptions network, const PlayArguments& arguments)
    : session_(session), network_(std::move(network)), waits_for_ports_(arguments.show) {
  open_ports();
  if (is_supervised() && (arguments.show || arguments.headless) &&
      arguments.wall.backend != BackendChoice::kCpu)
    restart_policy_.emplace(state_folder() / "restarts" / fingerprint(session.node()));
}

bool Chores::operator()() {
  if (Clock::now() > retry_ports_) open_ports();
  if (remote_) remote_->serve();
  if (node_) node_->update();
  if (Clock::now() - trimmed_ > 5s) {
    trimmed_ = Clock::now();
    trim_heaps();
  }
  const EngineStatus& status = session_.status();
  wants_restart_ = restart_policy_ && restart_policy_->wants_restart(
                                          {Clock::now(), status.frames, session_.refresh_rate(),
                                           status.cuda.has_value(), status.has_lost_cuda});
  return !wants_restart_ && !session_.engine().has_finished() && !is_interrupted;
}

Duration Chores::rest() const {
  if (remote_ && remote_->is_busy()) return 5ms;
  return node_ ? 10ms : 20ms;
}

std::vector<std::string> Chores::ports() const {
  std::vector<std::string> lines;
  if (remote_) lines = remote_->describe();
  if (node_) lines.push_back(node_->describe());
  return lines;
}

void Chores::open_ports() try {
  if (!node_ && network_.role != Role::kAlone) {
    const auto make = network_.role == Role::kLeader ? nodes::make_leader : nodes::make_follower;
    node_ = make(session_, network_.leader, network_.remote.token);
    log::detail("{}", node_->describe());
  }
  remote_.emplace(session_, network_.remote);
  retry_ports_ = Instant::max();
} catch (const Error& error) {
  if (!waits_for_ports_) throw;
  if (std::exchange(retry_ports_, Clock::now() + 2s) == Instant::max())
    log::error("{}; the show goes on, and keeps trying", error.what());
}

}  // namespace mullion::cli
