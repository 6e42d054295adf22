#include "media/sequencer.h"

#include <algorithm>
#include <cmath>

#include "support/log.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

// In seconds.
constexpr double kOpenAhead = 3;
constexpr double kMostLateStart =
    0.25;                            // an item that is later than this starts from its beginning
constexpr double kLiveDelay = 0.04;  // against jitter
constexpr double kMostLiveDelay = 0.08;
constexpr double kMostTimestampJump = 5;
constexpr double kLiveCatchUp = 1;

constexpr Duration kRetryAfter = 500ms;

}  // namespace

Sequencer::Sequencer(std::shared_ptr<Programme> programme, ItemRequest base,
                     std::function<double()> clock, SoundSink sound)
    : programme_(std::move(programme)),
      base_(std::move(base)),
      clock_(std::move(clock)),
      sound_(std::move(sound)) {}

ItemRequest Sequencer::request_for(std::shared_ptr<const Item> from, int step) const {
  ItemRequest request = base_;
  request.from = std::move(from);
  request.step = step;
  request.cue.reset();
  return request;
}

void Sequencer::note_problem(const std::exception& error) {
  problem_ = error.what();
  retry_ = Clock::now() + kRetryAfter;
}

void Sequencer::open_ahead(double now) {
  const bool has_known_end = !clip_ || item_->seconds > 0;
  const double end = clip_ ? start_ + item_->seconds : end_;
  if (upcoming_.valid() || !has_known_end || now < end - kOpenAhead || Clock::now() < retry_)
    return;
  // It may yet turn out to be a single picture, which would not need opening again.
  if (clip_ && frames_ < 2 && !clip_->is_timed()) return;
  ItemRequest request = request_for(item_, 1);
  request.may_go_on = is_holding_still_;
  upcoming_ = std::async(std::launch::async, [this, request] { return programme_->open(request); });
}

bool Sequencer::start_next_item(double now) {
  if (!upcoming_.valid() || upcoming_.wait_for(10ms) != std::future_status::ready) return false;
  try {
    OpenItem opened = upcoming_.get();
    problem_.clear();
    start_ = !base_.cue && (now > end_ + kMostLateStart || !item_) ? now : end_;
    if (!opened.clip) {
      item_ = std::move(opened.item);  // it may have another place in the list
      const double stay = programme_->still_seconds();
      end_ = start_ + stay * std::max(1.0, std::ceil((now - start_) / stay));
      return false;
    }
    if (opened.item->is_live) start_ = std::max(now, end_) + kLiveDelay;
    adopt(std::move(opened));
    return true;
  } catch (const std::exception& error) {
    note_problem(error);
    return false;
  }
}

void Sequencer::adopt(OpenItem opened) {
  item_ = std::move(opened.item);
  clip_ = std::move(opened.clip);
  first_ = std::move(opened.first);
  end_ = start_;
  frames_ = 0;
  is_holding_still_ = false;
  last_clip_tick_.reset();
}

void Sequencer::end_item() {
  is_holding_still_ = frames_ == 1 && last_clip_tick_ == 0 && !item_->is_live && !clip_->is_timed();
  if (!item_->is_live)
    end_ = std::max(end_,
                    start_ + (is_holding_still_ ? programme_->still_seconds() : clip_->seconds()));
  close_clip(item_->is_live);
}

void Sequencer::close_clip(bool waits_before_next) {
  clip_.reset();
  if (sound_) sound_(end_, {});  // sound can run on for longer than its picture
  if (waits_before_next) retry_ = Clock::now() + kRetryAfter;
}

bool Sequencer::take_from_clip(Frame& frame, double now) {
  try {
    if (first_) {
      frame = std::move(*first_);
      first_.reset();
      return true;
    }
    if (clip_->next(frame, item_->is_live ? kNotDue : now - start_)) return true;
    end_item();
  } catch (const std::exception& error) {
    const std::string message = fmt::format("{} broke off: {}", item_->name, error.what());
    if (std::exchange(last_break_, message) != message && !base_.options.stop.stop_requested())
      log::warning("{}", message);
    close_clip(true);
  }
  return false;
}

/// A live source has a clock of its own, so the item's start is moved to follow it.
void Sequencer::follow_live_source(double time, double now) {
  const double early = start_ + time - now;
  late_since_ = early < 0 ? late_since_.value_or(now) : std::optional<double>();
  // After a stall, a backlog usually makes the time up. If none does, the source has moved on.
  if (std::abs(early) > kMostTimestampJump || now - late_since_.value_or(now) > kLiveCatchUp) {
    start_ += kLiveDelay - early;
  } else if (early > kMostLiveDelay && clip_->sends_in_real_time()) {
    start_ += kMostLiveDelay - early;
  }
}

bool Sequencer::next(Frame& frame) {
  const double now = clock_();
  if (base_.cue && !item_) start_at_cue(now);
  if (base_.cue && !item_) return false;
  open_ahead(now);
  bool has_frame = clip_ && take_from_clip(frame, now);
  if (!has_frame) {
    open_ahead(now);
    has_frame = start_next_item(now) && take_from_clip(frame, now);
  }
  if (!has_frame) return false;

  // Reading may have waited for the source.
  if (item_->is_live) follow_live_source(frame.time, clock_());
  frame.item = item_;
  frame.due = start_ + frame.time;
  end_ = frame.due;
  ++frames_;
  const std::int64_t clip_tick = frame.tick;
  frame.tick = tick_ += std::max<std::int64_t>(1, clip_tick - last_clip_tick_.value_or(clip_tick));
  last_clip_tick_ = clip_tick;
  clip_->take_sound([this](double time, std::span<const float> samples) {
    // Sound from before the first picture would cut into the item before.
    const auto early = static_cast<std::size_t>(std::max(0.0, -time) * kSoundRate);
    if (2 * early < samples.size())
      sound_(start_ + std::max(0.0, time), samples.subspan(2 * early));
  });
  return true;
}

void Sequencer::land_at(double seconds) {
  if (first_ && seconds <= 0) return;
  clip_->seek(seconds);
  Frame landed(base_.memory);
  if (clip_->next(landed)) first_ = std::move(landed);
}

/// A seek far from a key frame can outlast its cue. The clip would then skip to the next key frame,
/// and stand still until that is due, though most decoders can make the time up far sooner.
void Sequencer::chase_clock(double reached) {
  constexpr double kStride = 0.3;  // too little for the clip to skip
  for (double behind = clock_() - reached; behind > kStride && first_ && clip_->is_timed();) {
    Frame later(base_.memory);
    if (base_.options.stop.stop_requested() || !clip_->next(later, first_->time + kStride)) return;
    reached = start_ + later.time;
    first_ = std::move(later);
    const double before = std::exchange(behind, clock_() - reached);
    if (behind >= before) return;
  }
}

void Sequencer::start_at_cue(double now) try {
  if (!base_.cue || Clock::now() < retry_) return;
  start_ = -base_.cue->seconds;
  adopt(programme_->open(base_));
  land_at(std::max(now, 0.0) - start_);
  chase_clock(std::max(now, 0.0));
  problem_.clear();
} catch (const std::exception& error) {
  note_problem(error);
  item_.reset();
}

void Sequencer::jump(const Jump& jump) {
  const double now = clock_();
  try {
    upcoming_ = {};
    if (jump.step != 0 || jump.from != item_ || !clip_)
      adopt(programme_->open(request_for(jump.from, jump.step)));
    land_at(jump.seconds);
    last_clip_tick_.reset();
    start_ = now - (first_ ? first_->time : 0);
    problem_.clear();
  } catch (const std::exception& error) {
    note_problem(error);
    clip_.reset();
    is_holding_still_ = false;  // the clock waits for a frame, so one has to come
    end_ = now;
  }
}

}  // namespace mullion
