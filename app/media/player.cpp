#include "media/player.h"

#include <algorithm>

#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

/// Refreshes and frames often share a rate. This keeps rounding from flipping between two frames.
constexpr double kLeadSeconds = 0.002;
/// Enough to ride out a key frame, which can take several times as long as the others.
constexpr std::size_t kMostReady = 8;
/// Slides are large, and in no hurry.
constexpr double kMostSecondsAhead = 0.5;
constexpr Duration kPollInterval = 10ms;
/// A live source that has sent nothing by then starts as black.
constexpr Duration kLivePatience = 1s;

std::shared_ptr<const Frame> black_frame() {
  auto frame = std::make_shared<Frame>();
  make_blank()->next(*frame);
  frame->tick = -1;
  return frame;
}

Cue cue_in(const Frame& frame, double seconds, const Cue& timing) {
  return {
      fingerprint(frame.item->name), frame.item->place, 0, seconds, timing.at, timing.is_paused};
}

}  // namespace

Player::Player(std::shared_ptr<Programme> programme, PlayerOptions options)
    : programme_(std::move(programme)), options_(std::move(options)), shown_(black_frame()) {
  ready_.reserve(kMostReady);
  if (programme_->is_live() || options_.cue) {  // it waits for nobody, so neither does its clock
    is_cueing_ = false;
    is_paused_ = options_.cue && options_.cue->is_paused;
    if (!is_paused_) running_since_ = created_;
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

bool Player::has_started(Duration patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return shown_->item || !problem_.empty(); });
  if (shown_->item) return true;
  if (!problem_.empty() && !options_.is_patient) throw Error("{}", problem_);
  return !problem_.empty() || (programme_->is_live() && Clock::now() - created_ > kLivePatience);
}

double Player::position_at(Instant time) const {
  if (options_.cue && running_since_)
    return to_seconds(options_.show_clock->at(time) - options_.cue->at);
  return position_ + (running_since_ ? to_seconds(time - *running_since_) : 0);
}

void Player::stop_clock() {
  // Not before the frame on show, which was picked for a moment just ahead of now.
  position_ = std::max(position_at(Clock::now()), shown_->due);
  running_since_.reset();
}

void Player::advance_to(double position) {
  const auto due = std::ranges::find_if(
      ready_, [position](const auto& frame) { return frame->due > position + kLeadSeconds; });
  if (due == ready_.begin()) return;
  shown_ = *(due - 1);
  ready_.erase(ready_.begin(), due);
  changed_.notify_all();
}

std::shared_ptr<const Frame> Player::frame_at(Instant time) {
  const std::scoped_lock lock(mutex_);
  if (!ready_.empty() && !std::exchange(is_cueing_, false) && std::exchange(is_stepping_, false) &&
      !running_since_) {
    position_ = ready_.front()->due;
  }
  if (!running_since_ && !is_cueing_ && !is_paused_) running_since_ = time;
  const double position = position_at(time);
  was_late_ = false;
  if (ready_.empty()) {
    if (running_since_ && shown_->item) starved_at_ = position;
  } else if (const Frame& next = *ready_.front(); next.due <= position + kLeadSeconds) {
    was_late_ = starved_at_ && (next.due <= *starved_at_ || next.tick > shown_->tick + 1);
    starved_at_.reset();
  }
  advance_to(position);
  return shown_;
}

void Player::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  if (programme_->is_live() || std::exchange(is_paused_, is_paused) == is_paused) return;
  if (is_paused) stop_clock();
}

void Player::aim_at(Sequencer::Jump jump) {
  if (!shown_->item || programme_->is_live()) return;
  stop_clock();
  is_cueing_ = true;
  starved_at_.reset();
  ready_.clear();
  jump_ = aim_ = std::move(jump);
  changed_.notify_all();
}

void Player::request_jump(int step, double seconds) {
  const Sequencer::Jump base = is_cueing_ && aim_.from ? aim_ : Sequencer::Jump{shown_->item};
  aim_at({base.from, base.step + step, std::max(seconds, 0.0)});
}

void Player::jump(Sequencer::Jump jump) {
  const std::scoped_lock lock(mutex_);
  aim_at(std::move(jump));
}

std::optional<Sequencer::Jump> Player::pending_jump() const {
  const std::scoped_lock lock(mutex_);
  return is_cueing_ && aim_.from ? std::optional(aim_) : std::nullopt;
}

void Player::seek(double seconds) {
  const std::scoped_lock lock(mutex_);
  request_jump(0, seconds);
}

void Player::skip(int direction) {
  const std::scoped_lock lock(mutex_);
  request_jump(direction, 0);
}

void Player::step(int direction) {
  set_paused(true);
  const std::scoped_lock lock(mutex_);
  constexpr double kJustBefore = 1e-3;
  if (direction < 0) {
    request_jump(0, shown_->time - kJustBefore);
  } else {
    is_stepping_ = is_paused_;
  }
}

Player::Status Player::status() const {
  const std::scoped_lock lock(mutex_);
  const double since_frame =
      is_cueing_ ? 0 : std::max(0.0, position_at(Clock::now()) - shown_->due);
  return {shown_->item, shown_->time + (is_paused_ && shown_->time > 0 ? 0 : since_frame),
          is_paused_, problem_};
}

std::optional<Cue> Player::cue_for(ShowTime time) const {
  const std::scoped_lock lock(mutex_);
  if (!options_.cue || !shown_->item) return std::nullopt;
  return cue_in(*shown_, shown_->time - shown_->due, *options_.cue).moved_to(time);
}

std::optional<Cue> Player::cue_for_step(int frames) const {
  const std::scoped_lock lock(mutex_);
  if (!options_.cue || !shown_->item) return std::nullopt;
  const Frame& next = ready_.empty() ? *shown_ : *ready_.front();
  // The first step is exact, and the rest take the frame rate to be steady.
  const double rest = (std::abs(frames) - 1) * (next.due - shown_->due);
  if (frames > 0) return cue_in(next, next.time + rest, *options_.cue);
  return cue_in(*shown_, std::max(0.0, shown_->time - 2 * kLeadSeconds - rest), *options_.cue);
}

bool Player::wind_down() {
  thread_.request_stop();
  gain_ = 0;
  const std::scoped_lock lock(mutex_);
  return has_ended_ && std::ranges::all_of(pool_, [this](const auto& frame) {
           return frame.use_count() ==
                  1 + std::ranges::count(ready_, frame) + (frame == shown_ ? 1 : 0);
         });
}

std::shared_ptr<Frame> Player::unused_frame() {
  const auto unused = std::ranges::find(pool_, 1, &std::shared_ptr<Frame>::use_count);
  if (unused != pool_.end()) return *unused;  // the copy orders us after its last reader
  return pool_.emplace_back(std::make_shared<Frame>(options_.memory));
}

void Player::add_sound(double time, std::span<const float> samples) {
  sound_.add(time, samples);
  if (!speaker_ && !samples.empty())
    speaker_.emplace([this](Instant heard, std::span<float> out) { play_sound(heard, out); });
}

void Player::play_sound(Instant heard, std::span<float> samples) {
  std::unique_lock lock(mutex_);
  const double position = position_at(heard);
  const bool is_running = running_since_ && position >= 0;
  lock.unlock();
  if (is_running) {
    sound_.read(position, gain_, samples);
  } else {
    std::ranges::fill(samples, 0.0F);
  }
}

void Player::note_problem(const std::string& problem) {
  if (problem == problem_) return;
  const bool is_first_failure = !shown_->item && !options_.is_patient;  // has_started() reports it
  if (!problem.empty() && !is_first_failure)
    log::warning("{}; the picture {} until it can go on", problem,
                 shown_->item ? "stays" : "is black");
  problem_ = problem;
  changed_.notify_all();
}

void Player::run(const std::stop_token& stop) {
  const auto clock = [this] {
    const std::scoped_lock lock(mutex_);
    return position_at(Clock::now());
  };
  std::optional<Sequencer> sequencer(
      std::in_place, programme_,
      ItemRequest{.cue = options_.cue,
                  .options = {.wants_sound = options_.has_sound,
                              .verifies_tls = options_.verifies_tls,
                              .may_use_gpu = options_.may_use_gpu,
                              .stop = stop},
                  .memory = options_.memory},
      clock, [this](double time, std::span<const float> samples) { add_sound(time, samples); });
  std::unique_lock lock(mutex_);
  const auto wants_frame = [this] {
    return ready_.empty() || (ready_.size() < kMostReady &&
                              ready_.back()->due < position_at(Clock::now()) + kMostSecondsAhead);
  };
  for (bool is_idle = false; !stop.stop_requested();) {
    changed_.wait_for(lock, stop, kPollInterval,
                      [&] { return jump_ || (!is_idle && wants_frame()); });
    // Were nobody to take a live source's frames, they would back up into latency.
    if (programme_->is_live()) advance_to(position_at(Clock::now()) - kMostSecondsAhead / 10);
    if (!jump_ && !wants_frame()) continue;
    const auto jump = std::exchange(jump_, std::nullopt);
    std::shared_ptr<Frame> frame = unused_frame();
    lock.unlock();
    if (jump) {
      sound_.clear();
      sequencer->jump(*jump);
    }
    is_idle = !sequencer->next(*frame);
    lock.lock();
    if (!stop.stop_requested()) note_problem(sequencer->problem());
    if (is_idle || jump_) continue;
    // So that its place can be read and changed before the output thread's next call.
    if (!shown_->item) shown_ = frame;
    ready_.push_back(std::move(frame));
    changed_.notify_all();
  }
  lock.unlock();
  sequencer.reset();
  speaker_.reset();
  lock.lock();
  has_ended_ = true;
}

}  // namespace mullion
