// The windows that the screens are shown in. Main thread only.
#pragma once

#include <list>
#include <optional>

#include "display/presenter.h"
#include "display/stay_awake.h"

namespace mullion {

struct KeyPress {
  int key;        // GLFW_KEY_*; a letter's is the one that the keyboard's layout gives it
  int modifiers;  // GLFW_MOD_*

  /// From the arguments of GLFW's key callback.
  [[nodiscard]] static KeyPress from_glfw(int key, int scancode, int modifiers);
  bool operator==(const KeyPress&) const = default;
};

/// What is drawn over the outputs while a wall is being set up.
struct Overlays {
  bool identifies = false;
  std::size_t handled_screen = 0;
  std::vector<Handle> handles;
  std::vector<std::shared_ptr<const Look>> looks;  // by screen; only simulated panels use theirs

  bool operator==(const Overlays&) const = default;
};

/// Each monitor in use has one full-screen window, for all the screens on it. A screen with no
/// monitor has an ordinary window; those are arranged like the wall, and shrunk to fit the desktop.
class OutputWindows {
 public:
  OutputWindows(Display& display, bool takes_focus)
      : display_(display), takes_focus_(takes_focus) {}

  /// Opens and closes only the windows that have to, so the others play on. Throws Error.
  void update(const Wall& wall, std::span<const Binding> bindings, const Overlays& overlays);

  /// That of the slowest monitor in use, which sets the pace for all. Nothing with no window.
  [[nodiscard]] std::optional<double> refresh_rate();

  /// Call it after handling events. F11 toggles full screen, and the other keys are returned.
  /// Closing a window counts as Escape.
  [[nodiscard]] std::vector<KeyPress> take_keys();

 private:
  /// What makes a window the one that it is.
  struct Identity {
    std::string title;
    std::optional<Monitor> monitor;
    Size resolution;  // of an ordinary window's screen

    bool operator==(const Identity&) const = default;
  };

  struct Output {
    Identity identity;
    Window window;
    PixelRect windowed;  // where it is when it fills no monitor
    std::vector<KeyPress> keys;
    std::optional<Presenter> presenter;  // after the window, so that it ends first
  };

  struct Wanted {
    Identity identity;
    std::vector<ScreenView> views;
  };

  struct Label {
    Screen of;
    std::shared_ptr<const Image> image;
  };

  [[nodiscard]] std::vector<Wanted> plan(const Wall& wall, std::span<const Binding> bindings,
                                         const Overlays& overlays);
  [[nodiscard]] std::shared_ptr<const Image> label_for(const Screen& screen, std::size_t index);
  void open(const Wanted& wanted, const Wall& wall);
  void wait_until_started() const;

  Display& display_;
  bool takes_focus_;
  StayAwake stay_awake_;
  std::list<Output> outputs_;
  std::vector<Label> labels_;
  Instant rate_checked_;
  std::optional<double> refresh_rate_;
};

}  // namespace mullion
