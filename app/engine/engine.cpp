#include "engine/engine.h"

#include <array>

#include "engine/frame_renderer.h"
#include "telemetry/lateness.h"

namespace mullion {
namespace {

/// A frame whose record is not complete yet. It is presented while the next one is rendered, and
/// its times are read when its job's slot is needed again, so nothing ever waits for them.
struct FrameInFlight {
  FrameRecord record;
  std::optional<FrameRenderer::Ticket> ticket;
  std::shared_ptr<FrameLog> log;
  std::shared_ptr<const ShowClock> clock;
  Instant released;
  float render_ms = 0;  // of the output thread's own time
  bool awaits_record = false;
};

/// Follows frames to the windows, and learns from them what sets the pace.
class PresentTracker {
 public:
  explicit PresentTracker(PresentQueue* queue) : queue_(queue) {}

  [[nodiscard]] Pacing pacing(const Scene& scene) const {
    if (scene.uncapped) return Pacing::kUncapped;
    return has_vsync_ ? Pacing::kVsync : Pacing::kTimer;
  }

  void release(FrameInFlight& frame, std::shared_ptr<const TextureSet> textures, bool vsync) {
    frame.released = Clock::now();
    if (queue_ != nullptr) queue_->publish({std::move(textures), vsync});
  }

  /// With no window, a frame counts as presented when it is released.
  void wait_until_shown(FrameInFlight& frame, Pacing pacing, Duration period) {
    const auto outcome = queue_ != nullptr ? queue_->wait_until_shown() : std::nullopt;
    has_vsync_ = outcome && outcome->waits_for_refresh;
    const Instant shown = outcome ? std::max(outcome->shown, frame.released) : frame.released;
    const Duration interval = shown - std::exchange(last_shown_, shown);
    FrameRecord& record = frame.record;
    record.monotonic_ns = std::chrono::nanoseconds(shown.time_since_epoch()).count();
    record.frametime_ms = to_milliseconds(interval);
    if (frame.clock) record.show_ns = std::chrono::nanoseconds(frame.clock->at(shown)).count();
    if (outcome) record.present_ms = to_milliseconds(shown - frame.released);
    if (pacing == Pacing::kVsync) record.missed = refreshes_skipped(interval, period);
  }

 private:
  PresentQueue* queue_;
  Instant last_shown_ = Clock::now();
  bool has_vsync_ = false;
};

/// Where no display sets the pace, every node's timer ticks at the same moments.
void follow_show_clock(Scene& scene, Pacer& pacer, Pacing pacing) {
  if (pacing == Pacing::kTimer)
    pacer.align(Instant(-scene.clock->offset()), from_seconds(1 / scene.refresh_rate));
  const ShowTime moment = scene.clock->at(pacer.next_moment());
  scene.next_wall.replace_if_due(scene.wall, moment);
  scene.next_player.replace_if_due(scene.player, moment);
}

}  // namespace

Engine::Engine(EngineOptions options) : options_(std::move(options)) {
  std::promise<void> ready;
  std::future<void> started = ready.get_future();
  thread_ = std::jthread(
      [this, ready = std::move(ready)](const std::stop_token& stop) mutable { run(stop, ready); });
  started.wait();
  static_cast<void>(has_finished());
}

void Engine::show(Scene scene) {
  scene_.set(std::move(scene));
  const std::scoped_lock lock(mutex_);
  has_scene_.notify_all();
}

bool Engine::has_finished() const {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return has_finished_;
}

EngineStatus Engine::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Engine::publish_status(const FrameRenderer& renderer, Pacing pacing, std::int64_t frames) {
  const std::scoped_lock lock(mutex_);
  renderer.report(status_);
  status_.pacing = pacing;
  status_.frames = frames;
}

void Engine::run(const std::stop_token& stop, std::promise<void>& ready) {
  Display* display = options_.display;
  std::optional<CurrentContext> context;
  if (display != nullptr) context.emplace(display->output_context());
  bool is_ready = false;
  std::exception_ptr failure;
  try {
    FrameRenderer renderer(BackendPair(options_.backend, options_.make_cuda), display != nullptr);
    publish_status(renderer, Pacing::kTimer, 0);
    ready.set_value();
    is_ready = true;
    std::unique_lock lock(mutex_);
    has_scene_.wait(lock, stop, [this] { return scene_.get().wall != nullptr; });
    lock.unlock();
    loop(stop, renderer);
  } catch (...) {
    failure = std::current_exception();
  }
  // The last textures have to go while there is still a context to delete them in.
  if (display != nullptr) display->queue().publish({});
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  has_finished_ = true;
  if (!is_ready) ready.set_value();
}

void Engine::loop(const std::stop_token& stop, FrameRenderer& renderer) {
  std::array<FrameInFlight, Backend::kJobsInFlight> in_flight;
  const auto in_slot = [&](std::int64_t frame) -> FrameInFlight& {
    return in_flight.at(static_cast<std::size_t>(frame) % in_flight.size());
  };
  Duration period{};
  std::array<FrameRecord, Backend::kJobsInFlight + 1> recent;
  const auto complete = [&](FrameInFlight& frame) {
    if (!frame.awaits_record) return;
    if (frame.ticket) renderer.collect(*frame.ticket, frame.record);
    recent.at(static_cast<std::size_t>(frame.record.frame) % recent.size()) = frame.record;
    if (frame.record.missed > 0)
      frame.record.late = blame(recent, frame.render_ms, to_milliseconds(period));
    history_.add(frame.record);
    if (frame.log) frame.log->add(frame.record);
    frame = {};
  };

  PresentTracker presents(options_.display != nullptr ? &options_.display->queue() : nullptr);
  Pacer pacer(Clock::now());
  Pacing pacing = Pacing::kTimer;
  std::int64_t count = 0;
  for (; !stop.stop_requested() && count != options_.frame_limit; ++count) {
    FrameInFlight& frame = in_slot(count);
    complete(frame);
    Scene scene = scene_.get();
    if (scene.clock) follow_show_clock(scene, pacer, pacing);
    frame = {
        .record = {.frame = count}, .log = scene.log, .clock = scene.clock, .awaits_record = true};
    const Instant started = Clock::now();
    frame.ticket = renderer.render(scene, pacer.next_moment(), frame.record);
    frame.render_ms = milliseconds_since(started);
    if (count > 0) presents.wait_until_shown(in_slot(count - 1), pacing, period);

    pacing = presents.pacing(scene);
    period = from_seconds(1 / scene.refresh_rate);
    const Pacer::Slot slot = pacer.schedule(Clock::now(), pacing, period);
    frame.record.missed = slot.missed;
    std::this_thread::sleep_until(slot.release);
    if (pacing == Pacing::kTimer) frame.record.missed += pacer.catch_up(Clock::now(), period);
    presents.release(frame, renderer.textures(), !scene.uncapped);
    publish_status(renderer, pacing, count + 1);
    if (options_.heartbeat) options_.heartbeat();
  }
  if (count > 0) presents.wait_until_shown(in_slot(count - 1), pacing, period);
  for (std::int64_t last = 0; last < std::ssize(in_flight); ++last) complete(in_slot(count + last));
  publish_status(renderer, pacing, count);
}

}  // namespace mullion
