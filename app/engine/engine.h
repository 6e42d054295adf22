// The output thread: renders, paces, presents and records frames, with or without windows.
#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "display/display.h"
#include "engine/scene.h"
#include "render/backend_pair.h"
#include "support/shared.h"
#include "telemetry/frame_history.h"

namespace mullion {

class FrameRenderer;

struct EngineOptions {
  Display* display = nullptr;  // null for none; it must outlive the engine
  BackendChoice backend = BackendChoice::kAuto;
  BackendPair::Factory make_cuda;  // called on the output thread; empty for the CPU alone
  std::optional<std::int64_t> frame_limit;
  /// Called on the output thread at every turn of the loop, even if the picture stays.
  std::function<void()> heartbeat;
};

/// Thread-safe, apart from stop().
class Engine {
 public:
  /// Returns when the back ends are ready. Frames start with the first show(). Throws Error.
  explicit Engine(EngineOptions options);

  /// Takes effect at the next frame.
  void show(Scene scene);
  /// Returns when every frame has its record.
  void stop() { thread_ = {}; }

  /// Whether it has reached its frame limit. Throws what ended it, if something else did.
  [[nodiscard]] bool has_finished() const;
  [[nodiscard]] EngineStatus status() const;
  [[nodiscard]] const FrameHistory& history() const { return history_; }

 private:
  void run(const std::stop_token& stop, std::promise<void>& ready);
  void loop(const std::stop_token& stop, FrameRenderer& renderer);
  void publish_status(const FrameRenderer& renderer, Pacing pacing, std::int64_t frames);

  EngineOptions options_;
  Shared<Scene> scene_;
  FrameHistory history_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_scene_;
  EngineStatus status_;
  bool has_finished_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace mullion
