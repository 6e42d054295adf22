#pragma once

#include <atomic>
#include <thread>

#include "display/display.h"
#include "display/texture_painter.h"
#include "support/shared.h"
#include "wall/wall.h"

namespace mullion {

/// A warp's handle, in the screen's raster.
struct Handle {
  Pair place;
  bool is_selected = false;

  bool operator==(const Handle&) const = default;
};

/// One screen in a window, and what is drawn over it there.
struct ScreenView {
  std::size_t screen = 0;
  std::optional<Pair> offset;  // at its own size from there; with none, it is fitted to the window
  std::shared_ptr<const Image> label;
  std::vector<Handle> handles;
  std::shared_ptr<const Look> look;

  bool operator==(const ScreenView&) const = default;
};

/// Draws screens of every frame into a window, on a thread of its own. The window must outlive it,
/// and its context must not be current anywhere else.
class Presenter {
 public:
  /// GLFW tells only the main thread a window's size, so that comes this way too.
  struct Contents {
    Size framebuffer;
    std::vector<ScreenView> views;

    bool operator==(const Contents&) const = default;
  };

  Presenter(GLFWwindow* window, Contents contents, double refresh_rate, PresentQueue& queue);

  /// Whether it has timed its swaps and taken its seat, or has failed.
  [[nodiscard]] bool has_started() const { return has_started_; }
  void show(Contents contents);

 private:
  void run(const std::stop_token& stop, double refresh_rate, PresentQueue& queue);

  GLFWwindow* window_;
  Shared<std::shared_ptr<const Contents>> contents_;
  std::atomic<bool> has_started_ = false;
  std::jthread thread_;
};

}  // namespace mullion
