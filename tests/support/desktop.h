// A private X server, and the real program in it, driven with the mouse and the keyboard.
#pragma once

#include <optional>

#include "tests/support/process.h"

namespace mullion::test {

class XServer {
 public:
  /// Returns once it takes clients.
  explicit XServer(Arguments command, const Path& folder = ".");

  /// For DISPLAY.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::optional<Process> process_;
  std::string name_;
};

/// What is on show there, at 8 bits a channel or as the server has it at 10.
[[nodiscard]] Image capture_desktop(const std::string& display, const PixelRect& area);

/// An Xvfb of its own, or the display that MULLION_TEST_DISPLAY names.
[[nodiscard]] const std::string& test_display();

class RunningApp {
 public:
  /// Starts in `folder`, which also takes the place of the user's state folder.
  RunningApp(const Arguments& arguments, const Path& folder, std::string display = test_display());

  [[nodiscard]] Process& process() { return process_; }
  /// Waits for the program to print it.
  [[nodiscard]] bool says(std::string_view words);

  /// Controls are named as ui::locate() names them. `along` is a share of the control's width.
  void point_at(const std::string& control, double along = 0.5);
  void click(const std::string& control);
  void drag(const std::string& control, double from, double to);
  /// From its middle, by that many pixels.
  void drag_by(const std::string& control, int right, int down);
  /// Clicks a field, replaces its text and presses Enter.
  void fill_in(const std::string& control, const std::string& words);
  /// As xdotool names them, such as "ctrl+s".
  void press(const std::string& keys);
  /// Waits for the control to appear.
  [[nodiscard]] bool shows(const std::string& control);

  /// What a window shows. It is raised first, and may need a frame to redraw.
  [[nodiscard]] Image capture(const std::string& title);

  /// Returns what it prints.
  std::string xdotool(const Arguments& arguments);  // NOLINT(modernize-use-nodiscard)
  /// Waits until the panel has drawn a few more frames, and so has seen all input so far.
  void settle();

 private:
  std::string window_named(const std::string& title);
  [[nodiscard]] std::optional<PixelRect> place_of(const std::string& control) const;

  std::string display_;
  Process process_;
};

}  // namespace mullion::test
