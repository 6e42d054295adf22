// The window system: monitors, windows, and the OpenGL share group that they all belong to.
// Main thread only, except where a member says otherwise.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "display/monitor_binding.h"
#include "display/present_queue.h"
#include "kernels/image.h"

struct GLFWwindow;

namespace mullion {

inline constexpr double kDefaultRefreshRate = 60;

struct DestroyWindow {
  void operator()(GLFWwindow* window) const;
};
using Window = std::unique_ptr<GLFWwindow, DestroyWindow>;

/// On the desktop.
[[nodiscard]] PixelRect area_of(GLFWwindow* window);
[[nodiscard]] Size framebuffer_size(GLFWwindow* window);

/// Makes a window's context current on this thread while it lives. Any thread.
class CurrentContext {
 public:
  explicit CurrentContext(GLFWwindow* window);
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext();

 private:
  GLFWwindow* previous_;
};

/// One at a time. It must outlive every window.
class Display {
 public:
  /// Throws Error where there is no display, or no OpenGL 3.3.
  Display();

  /// The first is the primary one. Never empty.
  [[nodiscard]] static std::vector<Monitor> monitors();
  /// Whether one has come or gone since the last call. The handle of one that has gone is invalid.
  [[nodiscard]] static bool take_monitor_news();
  /// The one that holds the middle of `area`, else the primary one.
  [[nodiscard]] static Monitor monitor_under(const PixelRect& area);
  /// The curves that the desktop has in the video card for it, as Readings::card_curves. Empty
  /// where it will not say, as on Wayland.
  [[nodiscard]] static std::vector<double> gamma_ramp(const std::optional<Monitor>& monitor);
  /// Handles input, waiting up to `patience` for some.
  static void handle_events(Duration patience);

  /// Hidden, and not yet placed. Throws Error.
  [[nodiscard]] Window make_window(const std::string& title, Size size) const;

  /// The hidden window whose context is the output thread's. Any thread.
  [[nodiscard]] GLFWwindow* output_context() const { return hidden_.get(); }
  /// Any thread.
  [[nodiscard]] PresentQueue& queue() { return queue_; }
  /// Whether windows have 10 bits a channel, as on an X screen of depth 30.
  [[nodiscard]] bool has_10_bits() const { return has_10_bits_; }
  /// What draws OpenGL, such as "NVIDIA RTX A4000/PCIe/SSE2".
  [[nodiscard]] const std::string& renderer() const { return renderer_; }

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  bool has_10_bits_ = false;
  Window hidden_;
  PresentQueue queue_;
  std::string renderer_;
};

}  // namespace mullion
