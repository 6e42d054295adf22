// A source of frames, in order. One thread at a time, and every member may throw Error.
#pragma once

#include <functional>
#include <future>
#include <limits>
#include <span>
#include <stop_token>

#include "media/frame.h"

namespace mullion {

inline constexpr double kNotDue = -std::numeric_limits<double>::infinity();

/// Takes stereo samples at kSoundRate, and the time of the first. They replace whatever came later.
using SoundSink = std::function<void(double time, std::span<const float> samples)>;
inline constexpr int kSoundRate = 48000;

struct ClipOptions {
  double sequence_rate = 25;  // numbered images have no rate of their own
  bool wants_sound = false;
  bool verifies_tls = true;
  /// Whether NVDEC may be used. CUDA may still be starting, so it is asked as late as possible.
  std::shared_future<bool> may_use_gpu;
  std::stop_token stop;  // ends any wait for a stream
};

class Clip {
 public:
  Clip() = default;
  Clip(const Clip&) = delete;
  Clip& operator=(const Clip&) = delete;
  virtual ~Clip() = default;

  /// Fills in the next frame, or returns false at the end. `due` is how far into the clip the
  /// clock is: a clip that is behind skips frames to catch up.
  bool next(Frame& frame, double due = kNotDue);

  /// The next frame will be the one that is on show at that time.
  virtual void seek(double /*seconds*/) {}
  /// The next frame will be that one, if the clip has it. Only for a clip that is newly opened.
  virtual void seek_frame(std::int64_t /*index*/) {}

  /// Its length in seconds, or 0 where it has none. Exact once next() has returned false.
  [[nodiscard]] virtual double seconds() const { return 0; }
  /// Whether it is known to last for seconds(), however few frames it has given.
  [[nodiscard]] virtual bool is_timed() const { return false; }
  /// Whether it keeps a pace of its own, so that a backlog is only latency.
  [[nodiscard]] virtual bool sends_in_real_time() const { return false; }
  /// Hands over the sound that has been decoded so far.
  virtual void take_sound(const SoundSink& /*sink*/) {}

 private:
  virtual bool fill(Frame& frame, double due) = 0;
};

/// A clip of one frame.
[[nodiscard]] std::unique_ptr<Clip> make_still(std::function<void(Frame&)> draw);
/// Black, for that long; or with 0, as a still.
[[nodiscard]] std::unique_ptr<Clip> make_blank(double seconds = 0);

/// A clip with no end, whose frames are drawn by number.
class Animation : public Clip {
 public:
  explicit Animation(double frames_per_second) : rate_(frames_per_second) {}

  void seek_frame(std::int64_t index) final { next_ = index; }
  void seek(double seconds) final { next_ = static_cast<std::int64_t>(seconds * rate_); }

 protected:
  [[nodiscard]] double rate() const { return rate_; }

 private:
  bool fill(Frame& frame, double due) final;
  virtual void draw(Frame& frame) = 0;

  double rate_;
  std::int64_t next_ = 0;
};

}  // namespace mullion
