#include <algorithm>
#include <cmath>

#include "nodes/network_clock.h"
#include "nodes/node.h"
#include "nodes/own_copy.h"
#include "nodes/uplink.h"
#include "support/log.h"
#include "wall/merge.h"

namespace mullion::nodes {
namespace {

using namespace std::chrono_literals;

/// Of the clock's own rate. The first is too little to see. The second is what crystals differ by,
/// so that a poor estimate cannot run away while nothing corrects it.
constexpr double kSlewInContact = 0.02;
constexpr double kSlewAlone = 0.0002;

/// Whether both are the same playing of the same item.
bool agree(const Cue& a, const Cue& b) {
  return a.item == b.item && std::abs(a.moved_to(b.at).seconds - b.seconds) < 0.001;
}

class Follower final : public Node {
 public:
  Follower(Session& session, const remote::Endpoint& leader, const std::string& token)
      : session_(session),
        leader_(leader),
        given_(session.controls().content),
        uplink_(leader, token, new_report({.name = session.node()})) {}

  void update() override {
    const Uplink::News news = uplink_.news();
    const bool is_in_contact = news.state && Clock::now() - news.heard < kLostAfter;
    if (keep_time(news, is_in_contact)) {
      if (news.state != state_) take(news.state);
      if (directory_ != session_.document().get_directory()) find_own_files();
      if (is_in_contact) impose();
      compare_files();
      keep_in_step();
    }
    report(news, is_in_contact);
  }

  [[nodiscard]] std::string describe() const override { return "Following " + leader_.text(); }

 private:
  [[nodiscard]] FollowerReport new_report(NodeStatus status) const {
    FollowerReport report;
    report.status = std::move(status);
    report.instance = instance_;
    return report;
  }

  /// Returns whether the clock is that of the leader whose state this is.
  bool keep_time(const Uplink::News& news, bool is_in_contact) {
    if (!news.state) return false;
    if (std::exchange(clock_run_, news.state->versions.run) != news.state->versions.run) {
      clock_.reset();
      clock_ = std::make_unique<ClockClient>(news.address);
    }
    const Duration elapsed = Clock::now() - std::exchange(steered_, Clock::now());
    const auto offset = clock_ ? clock_->offset() : std::nullopt;
    if (!offset) return false;
    ShowClock& clock = session_.show_clock();
    if (!state_) clock.set_offset(*offset);  // there is nothing yet to be in step with
    if (is_in_contact) {
      is_astray_ |= steer(clock, *offset, elapsed, kSlewInContact);
    } else {
      steer(clock, std::clamp(*offset, clock.offset() - 1ms, clock.offset() + 1ms), elapsed,
            kSlewAlone);
    }
    clock_error_ = clock.offset() - *offset + clock_->residual();
    return true;
  }

  void take(const std::shared_ptr<const LeaderState>& state) {
    const auto before = std::exchange(state_, state);
    const bool is_same_run = before && before->versions.run == state->versions.run;
    if (!is_same_run || before->order->number != state->order->number) is_astray_ = true;
    if (!is_same_run || before->position != state->position)
      check_position_at_ = Clock::now() + 300ms;
    session_.change_time = state->change_time;
    if (before && !is_same_run) log::info("The leader has restarted");
    if (!before || before->wall != state->wall || before->order != state->order) find_own_files();
  }

  void find_own_files() {
    const OwnCopy own(session_.document(), given_);
    directory_ = session_.document().get_directory();
    leader_wall_ = own.wall_for(*state_->wall);
    merged_wall_.reset();
    content_ = own.content_for(state_->order->content);
    content_fingerprint_ = fingerprint_of(state_->order->content);
    Inventory::Entries entries;
    for (const std::string& spelling : spellings_in(*state_))
      entries[spelling] = own.path_for(spelling);
    inventory_.cover(std::move(entries));
  }

  /// Over whatever has been changed here.
  void impose() {
    Document& document = session_.document();
    if (!merged_wall_ || document.file_text() != merged_file_text_) {
      merged_wall_ = merge_leader_wall(document.saved_wall(), leader_wall_);
      merged_file_text_ = document.file_text();
    }
    document.replace_apart(*merged_wall_, "the leader");
    Controls& controls = session_.controls();
    copy_shared_controls(state_->controls, controls);
    controls.content = content_;
    controls.pattern = nullptr;
    controls.paused = state_->order->behind_pattern.value_or(state_->order->cue).is_paused;
  }

  /// Nodes with the same files stay together by themselves. Here one that has strayed comes back.
  void keep_in_step() {
    SharedPlayback& playback = session_.shared_playback();
    if (const auto own = playback.position();
        own && (played_.empty() || !agree(*own, played_.back()))) {
      played_.push_back(*own);
      if (played_.size() > 32) played_.pop_front();
    }
    const std::optional<Cue>& leaders = state_->position;
    if (leaders && Clock::now() > check_position_at_ && !session_.is_opening()) {
      check_position_at_ = Instant::max();
      is_astray_ |=
          std::ranges::none_of(played_, [&](const Cue& own) { return agree(own, *leaders); });
    }
    if (!std::exchange(is_astray_, false)) return;
    Order order = *state_->order;
    order.content = content_;
    const ShowTime now = session_.show_clock().now();
    if (order.cue.at < now - 200ms)
      order.cue = leaders.value_or(order.cue).moved_to(now + SharedPlayback::kLead);
    played_.clear();
    playback.obey(std::move(order), blanks_);
  }

  void compare_files() {
    const auto own = inventory_.manifest();
    if (!own || !state_->files || std::pair(own, state_->files) == compared_) return;
    compared_ = {own, state_->files};
    files_problem_ = compare(*own, *state_->files);
    const Blanks blanks = OwnCopy(session_.document(), given_).blanks_for(*own, *state_->files);
    is_astray_ |= std::exchange(blanks_, blanks) != blanks;
  }

  void report(const Uplink::News& news, bool is_in_contact) {
    NodeStatus status = session_.node_status();
    status.is_in_contact = is_in_contact;
    status.clock_error_ms = to_milliseconds(clock_error_);
    std::string problem = files_problem_;
    if (state_ && !state_->order->content.stream.empty() && content_.stream.empty())
      problem = "the leader plays a live source; give it to this node on its command line";
    if (is_in_contact) contact_since_ = std::min(contact_since_, Clock::now());
    if (is_in_contact && !state_ && Clock::now() - contact_since_ > 5s)
      problem = fmt::format("the leader's clock does not answer on UDP port {}", leader_.port);
    if (!problem.empty()) status.problem = problem;

    FollowerReport report = new_report(status);
    if (!state_) report.status.problem = problem;  // its own wall is about to be replaced
    if (const auto position = session_.shared_playback().position(); position && state_) {
      const Order& order = *state_->order;
      report.show = {state_->versions.run,  content_fingerprint_,
                     order.content.pattern, *position,
                     order.behind_pattern,  state_->controls.is_blacked_out};
    }
    uplink_.report(std::move(report));

    if (!is_in_contact && !news.problem.empty())
      status.problem = problem =
          fmt::format("the leader at {}: {}; this node plays on", leader_.text(), news.problem);
    if (std::exchange(said_, problem) != problem && !problem.empty()) log::warning("{}", problem);
    const bool is_in_step = is_in_contact && state_;
    if (!std::exchange(was_in_step_, is_in_step) && is_in_step)
      log::info("In step with the leader");
    session_.nodes = {status};
  }

  Session& session_;
  remote::Endpoint leader_;
  std::optional<Content> given_;
  std::string instance_ = new_run_name();

  std::string clock_run_;
  std::unique_ptr<ClockClient> clock_;
  Instant steered_ = Clock::now();
  Duration clock_error_{};

  std::shared_ptr<const LeaderState> state_;
  Wall leader_wall_;  // this and content_ are from state_, with this node's paths
  Content content_;
  Path directory_;                   // the base of those paths
  std::optional<Wall> merged_wall_;  // leader_wall_ merged with the file that had this text
  std::string merged_file_text_;
  std::string content_fingerprint_;
  bool is_astray_ = false;
  std::deque<Cue> played_;  // the last items here, since the two do not change at quite one moment
  Instant check_position_at_ = Instant::max();

  Inventory inventory_;
  std::pair<std::shared_ptr<const Manifest>, std::shared_ptr<const Manifest>> compared_;
  std::string files_problem_;
  Blanks blanks_;
  Instant contact_since_ = Instant::max();
  std::string said_;
  bool was_in_step_ = false;
  Uplink uplink_;
};

}  // namespace

std::unique_ptr<Node> make_follower(Session& session, const remote::Endpoint& leader,
                                    const std::string& token) {
  return std::make_unique<Follower>(session, leader, token);
}

}  // namespace mullion::nodes
