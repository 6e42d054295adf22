#include <algorithm>

#include "nodes/network_clock.h"
#include "nodes/node.h"
#include "nodes/protocol.h"
#include "remote/web.h"
#include "support/log.h"

namespace mullion::nodes {
namespace {

using namespace std::chrono_literals;

/// With no news, a follower still reports this often.
constexpr Duration kLongestHold = 500ms;
/// During a drag, this often at most.
constexpr Duration kShortestHold = 25ms;

constexpr std::size_t kWallsKept = 32;

class Leader final : public Node {
 public:
  Leader(Session& session, const remote::Endpoint& endpoint, const std::string& token)
      : session_(session),
        api_(session),
        web_(api_, endpoint, token,
             [this](const remote::HttpRequest& request) { return answer(request); }),
        clock_(session.show_clock(), web_.endpoint()) {}

  void update() override {
    take_state();
    web_.serve();
    list_nodes();
  }

  [[nodiscard]] std::string describe() const override {
    return fmt::format("Leading, with HTTP at http://{}/", web_.endpoint().text());
  }

 private:
  struct Follower {
    NodeStatus status;
    Instant heard;
    std::string instance;
    std::string instance_before;
    Instant doubled;  // when two instances last took turns
  };

  void take_wall(LeaderState& state) {
    const Document& document = session_.document();
    if (state.wall && document.wall() == wall_ && document.get_real_path() == wall_file_) return;
    wall_ = document.wall();
    wall_file_ = document.get_real_path();
    folder_ = document.get_directory();
    Wall sent = as_written(wall_, folder_);
    state.wall = walls_[++state.versions.wall] = std::make_shared<const Wall>(std::move(sent));
    walls_.erase(state.versions.wall - std::int64_t{kWallsKept});
  }

  void take_order(LeaderState& state) {
    const Order& order = session_.shared_playback().order();
    if (state.order && state.order->number == order.number && order_folder_ == folder_) return;
    order_folder_ = folder_;
    Order sent = order;
    for (Path& path : sent.content.paths) path = as_written(path, folder_);
    state.order = std::make_shared<const Order>(std::move(sent));
    ++state.versions.order;
  }

  void take_state() {
    LeaderState state = state_;
    take_wall(state);
    copy_shared_controls(session_.controls(), state.controls);
    state.change_time = session_.change_time;
    take_order(state);
    state.position = session_.shared_playback().position();
    if (state.wall != state_.wall || state.order != state_.order) {
      Inventory::Entries entries;
      for (const std::string& spelling : spellings_in(state))
        entries[spelling] = resolved(spelling, folder_);
      inventory_.cover(std::move(entries));
    }
    state.files = inventory_.manifest();
    if (state.files != state_.files) ++state.versions.files;
    if (state == state_) return;
    ++state.versions.state;
    state_ = std::move(state);
  }

  /// A leader that has been restarted joins the show that its followers have kept going.
  void carry_on_from(const FollowerReport& report) {
    first_report_ = std::min(first_report_, Clock::now());
    if (!report.show || report.show->run == state_.versions.run || has_carried_on_ ||
        session_.shared_playback().was_steered() || Clock::now() - first_report_ > 10s)
      return;
    const ShowSoFar& theirs = *report.show;
    if (!theirs.behind_pattern && theirs.content != fingerprint_of(state_.order->content)) return;
    Order order = session_.shared_playback().order();
    order.cue = theirs.position.moved_to(session_.show_clock().now() + SharedPlayback::kLead);
    if (order.cue.seconds < 0) return;  // as when the time of day has changed
    Controls& controls = session_.controls();
    if (theirs.behind_pattern) {
      controls.pattern = theirs.pattern;
      order.content = {.pattern = controls.pattern};
      order.behind_pattern = theirs.behind_pattern;
    }
    controls.paused = theirs.behind_pattern.value_or(theirs.position).is_paused;
    controls.is_blacked_out = theirs.is_blacked_out;
    has_carried_on_ = true;
    ++order.number;
    session_.shared_playback().obey(std::move(order));
    take_state();
  }

  std::optional<remote::HttpResponse> answer(const remote::HttpRequest& request) {
    const FollowerReport report = parse_report(request.body);
    const std::string& name = report.status.name;
    if (name == session_.node()) throw Error("the leader is node {} itself", name);
    if (followers_.size() >= kMaxScreens && !followers_.contains(name))
      throw Error("a wall has at most {} nodes", kMaxScreens);
    if (session_.autosave().has_leftovers())  // or the followers would lose those changes meanwhile
      throw Error("it is waiting for an answer about unsaved changes");
    if (Follower& follower = followers_[name]; request.received > follower.heard)
      note(follower, report, request.received);
    carry_on_from(report);

    const bool has_news = report.has != state_.versions;
    if (Clock::now() - request.received < (has_news ? kShortestHold : kLongestHold))
      return std::nullopt;
    const auto its_wall =
        report.has.run == state_.versions.run ? walls_.find(report.has.wall) : walls_.end();
    return remote::HttpResponse{
        .body = format_state(state_, report.has,
                             its_wall != walls_.end() ? its_wall->second.get() : nullptr)};
  }

  static void note(Follower& follower, const FollowerReport& report, Instant heard) {
    NodeStatus status = report.status;
    if (report.instance != follower.instance) {
      if (report.instance == follower.instance_before) follower.doubled = heard;
      follower.instance_before = std::exchange(follower.instance, report.instance);
    }
    if (heard - follower.doubled < kLostAfter) status.problem = "two processes have this name";
    if (!follower.status.is_in_contact) log::info("Node {} has joined", status.name);
    if (!status.problem.empty() && status.problem != follower.status.problem)
      log::warning("node {}: {}", status.name, status.problem);
    follower.status = std::move(status);
    follower.heard = heard;
  }

  void list_nodes() {
    std::map<std::string, NodeStatus> others;
    for (const Screen& screen : wall_.screens) others[screen.node] = {.name = screen.node};
    for (auto& [name, follower] : followers_) {
      if (Clock::now() - follower.heard > kLostAfter &&
          std::exchange(follower.status.is_in_contact, false))
        log::warning("node {} does not answer", name);
      if (follower.status.is_in_contact || others.contains(name)) others[name] = follower.status;
    }
    std::erase_if(followers_, [&](const auto& entry) { return !others.contains(entry.first); });
    NodeStatus own = session_.node_status();
    if (own.problem.empty() && !own.name.empty() && others.contains(""))
      own.problem = "some screens have no node, so no one shows them";
    session_.nodes = {own};
    for (const auto& [name, status] : others) {
      if (!name.empty() && name != own.name) session_.nodes.push_back(status);
    }
  }

  Session& session_;

  LeaderState state_{.versions = {.run = new_run_name()}};
  Wall wall_;  // and its file, as state_ has them
  Path wall_file_;
  Path folder_;        // of that file
  Path order_folder_;  // that the paths in state_.order start from
  std::map<std::int64_t, std::shared_ptr<const Wall>> walls_;  // by version, to send changes from
  std::map<std::string, Follower> followers_;
  Instant first_report_ = Instant::max();
  bool has_carried_on_ = false;
  Inventory inventory_;
  remote::Api api_;
  remote::Web web_;
  ClockServer clock_;
};

}  // namespace

std::unique_ptr<Node> make_leader(Session& session, const remote::Endpoint& endpoint,
                                  const std::string& token) {
  return std::make_unique<Leader>(session, endpoint, token);
}

}  // namespace mullion::nodes
