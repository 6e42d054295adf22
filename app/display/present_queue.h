// Hands each frame from the output thread to every presenter, and tells it when all have shown it.
//
// Each window swaps on a thread of its own, since vsynced swaps made in turn from one thread would
// divide the frame rate by the number of windows.
#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "display/texture_ring.h"
#include "support/clock.h"

namespace mullion {

/// Thread-safe.
class PresentQueue {
 public:
  struct Request {
    std::shared_ptr<const TextureSet> textures;
    bool vsync = true;
  };

  struct Outcome {
    Instant shown;
    bool waits_for_refresh;  // at least one window's swaps really do
  };

  /// One presenter's place in the queue. The output thread waits for it for as long as it exists.
  class Seat {
   public:
    Seat(PresentQueue& queue, bool waits_for_refresh);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    /// Waits for a frame that this seat has not had. Nothing once `stop` is asked.
    [[nodiscard]] std::optional<Request> next(const std::stop_token& stop);
    /// The frame from next() is on show, and its textures are no longer held.
    void done();

   private:
    friend PresentQueue;

    PresentQueue& queue_;
    bool waits_for_refresh_;
    std::uint64_t taken_ = 0;
    std::uint64_t shown_ = 0;
    Instant taken_at_;
    bool is_stalled_ = false;
  };

  void publish(Request request);

  /// Waits until the last frame published is on every window. A window that stalls, as a hidden
  /// one can, is left behind until it recovers. Nothing where there is no window.
  [[nodiscard]] std::optional<Outcome> wait_until_shown();

  /// For the panel's previews.
  [[nodiscard]] std::shared_ptr<const TextureSet> latest() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Seat*> seats_;
  Request request_;
  std::uint64_t published_ = 0;
  Instant last_shown_;
};

}  // namespace mullion
