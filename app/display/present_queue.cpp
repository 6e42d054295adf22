#include "display/present_queue.h"

#include <algorithm>

namespace mullion {
namespace {

using namespace std::chrono_literals;

constexpr Duration kPatience = 250ms;
/// Where every window stalls, the loop still turns this often, so that it can be stopped.
constexpr Duration kLongestWait = 1s;

}  // namespace

PresentQueue::Seat::Seat(PresentQueue& queue, bool waits_for_refresh)
    : queue_(queue), waits_for_refresh_(waits_for_refresh) {
  const std::scoped_lock lock(queue_.mutex_);
  queue_.seats_.push_back(this);
}

PresentQueue::Seat::~Seat() {
  const std::scoped_lock lock(queue_.mutex_);
  queue_.seats_.remove(this);
  queue_.changed_.notify_all();
}

std::optional<PresentQueue::Request> PresentQueue::Seat::next(const std::stop_token& stop) {
  std::unique_lock lock(queue_.mutex_);
  queue_.changed_.wait(lock, stop, [this] { return queue_.published_ > taken_; });
  if (stop.stop_requested()) return std::nullopt;
  taken_ = queue_.published_;
  taken_at_ = Clock::now();
  return queue_.request_;
}

void PresentQueue::Seat::done() {
  const std::scoped_lock lock(queue_.mutex_);
  shown_ = taken_;
  queue_.last_shown_ = Clock::now();
  is_stalled_ = queue_.last_shown_ - taken_at_ > kPatience;
  queue_.changed_.notify_all();
}

void PresentQueue::publish(Request request) {
  const std::scoped_lock lock(mutex_);
  std::swap(request_, request);
  ++published_;
  changed_.notify_all();
}

std::optional<PresentQueue::Outcome> PresentQueue::wait_until_shown() {
  std::unique_lock lock(mutex_);
  const auto has_shown = [this](const Seat* seat) { return seat->shown_ == published_; };
  const auto is_settled = [&](const Seat* seat) { return has_shown(seat) || seat->is_stalled_; };
  changed_.wait_for(lock, kLongestWait,
                    [&] { return seats_.empty() || std::ranges::any_of(seats_, has_shown); });
  changed_.wait_for(lock, kPatience, [&] { return std::ranges::all_of(seats_, is_settled); });
  if (seats_.empty()) return std::nullopt;

  Outcome outcome{std::ranges::any_of(seats_, has_shown) ? last_shown_ : Clock::now(), false};
  for (Seat* seat : seats_) {
    seat->is_stalled_ |= !has_shown(seat);
    outcome.waits_for_refresh |= seat->waits_for_refresh_ && has_shown(seat);
  }
  return outcome;
}

std::shared_ptr<const TextureSet> PresentQueue::latest() const {
  const std::scoped_lock lock(mutex_);
  return request_.textures;
}

}  // namespace mullion
