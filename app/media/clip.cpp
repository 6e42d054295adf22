#include "media/clip.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "support/clock.h"

namespace mullion {
namespace {

class Still final : public Clip {
 public:
  explicit Still(std::function<void(Frame&)> draw, double seconds = 0)
      : draw_(std::move(draw)), seconds_(seconds) {}

  [[nodiscard]] double seconds() const override { return seconds_; }
  [[nodiscard]] bool is_timed() const override { return seconds_ > 0; }

 private:
  bool fill(Frame& frame, double /*due*/) override {
    if (!draw_) return false;
    std::exchange(draw_, nullptr)(frame);
    return true;
  }

  std::function<void(Frame&)> draw_;
  double seconds_;
};

}  // namespace

bool Clip::next(Frame& frame, double due) {
  static std::atomic<std::uint64_t> last_id = 0;
  const Instant start = Clock::now();
  frame.geometry = {};
  frame.time = 0;
  frame.index = frame.tick = 0;
  if (!fill(frame, due)) return false;
  frame.id = ++last_id;
  frame.decode_ms = milliseconds_since(start);
  return true;
}

std::unique_ptr<Clip> make_still(std::function<void(Frame&)> draw) {
  return std::make_unique<Still>(std::move(draw));
}

std::unique_ptr<Clip> make_blank(double seconds) {
  const auto draw = [](Frame& frame) {
    *frame.canvas({1, 1}).row(0) = kOpaque;
    frame.geometry.fills_wall = true;
  };
  return std::make_unique<Still>(draw, seconds);
}

bool Animation::fill(Frame& frame, double due) {
  next_ = std::max(next_, static_cast<std::int64_t>(std::ceil(std::max(due, 0.0) * rate_)));
  frame.index = frame.tick = next_++;
  frame.time = static_cast<double>(frame.index) / rate_;
  frame.geometry.fills_wall = true;
  draw(frame);
  return true;
}

}  // namespace mullion
