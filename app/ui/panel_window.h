// The panel's window: its OpenGL context, ImGui, its scale and its input. Main thread only.
#pragma once

#include <deque>
#include <variant>

#include "display/output_windows.h"
#include "support/files.h"

namespace mullion::ui {

/// Its context is current for as long as it lives.
class PanelWindow {
 public:
  /// Input that is the panel's business rather than ImGui's.
  struct Input {
    std::vector<KeyPress> keys;  // not those typed into a field
    std::vector<Path> dropped;
    bool wants_to_close = false;
  };

  /// Throws Error.
  explicit PanelWindow(const Display& display);
  PanelWindow(const PanelWindow&) = delete;
  PanelWindow& operator=(const PanelWindow&) = delete;
  ~PanelWindow();

  /// Handles events until a frame is due, and starts one.
  [[nodiscard]] Input begin_frame(float zoom);
  void end_frame();

  /// Over the outputs, with the keyboard; or else hidden.
  void set_in_front(bool in_front);
  [[nodiscard]] bool is_in_front() const;
  [[nodiscard]] bool is_hidden() const;

 private:
  struct KeyEvent {
    int key;
    int scancode;
    int action;
    int modifiers;
  };
  using Letter = unsigned;

  [[nodiscard]] static PanelWindow& of(GLFWwindow* window);
  void forward_keyboard();

  Window window_;
  CurrentContext context_;
  std::deque<std::variant<KeyEvent, Letter>> keyboard_;
  Input input_;
  float monitor_scale_ = 1;
  Duration period_{};
  Instant monitor_checked_;
  Instant frame_start_;
  Instant next_frame_;
};

}  // namespace mullion::ui
