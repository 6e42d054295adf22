#include "display/output_windows.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

#include "display/typefaces.h"
#include "display/x11_monitor.h"
#include "wall/matched.h"
#include "wall/warp.h"

namespace mullion {
namespace {

std::vector<PixelRect> arrange(Wall wall, const PixelRect& desktop) {
  // A window holds the signal, which is not turned. Where a panel is, they go side by side.
  const bool has_turned_panel = std::ranges::any_of(wall.screens, &Screen::is_turned_sideways);
  for (Screen& screen : wall.screens) {
    if (has_turned_panel) screen = {.resolution = screen.resolution};
  }
  const Layout layout = lay_out(wall);
  const double scale = std::min({layout.density, desktop.width() / layout.bounds.width,
                                 desktop.height() / layout.bounds.height});
  const Layout placed =
      layout.mapped_to({1.0 * desktop.left, 1.0 * desktop.top, layout.bounds.width * scale,
                        layout.bounds.height * scale});
  const auto nearest = [](double pixels) { return static_cast<int>(std::lround(pixels)); };
  const auto shrunk = [&](int pixels) {
    return std::max(1, nearest(pixels * scale / layout.density));
  };
  std::vector<PixelRect> windows;
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const auto [width, height] = wall.screens[index].resolution;
    const int left = nearest(placed.screens[index].left);
    const int top = nearest(placed.screens[index].top);
    windows.push_back({left, top, left + shrunk(width), top + shrunk(height)});
  }
  return windows;
}

/// In the mode that the monitor already has.
void fill_monitor(GLFWwindow* window, const Monitor& monitor) {
  const GLFWvidmode* mode = monitor.handle != nullptr ? glfwGetVideoMode(monitor.handle) : nullptr;
  if (mode == nullptr) return;
  glfwSetWindowMonitor(window, monitor.handle, 0, 0, mode->width, mode->height, mode->refreshRate);
  glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_HIDDEN);
}

/// A window manager without _NET_WM_FULLSCREEN_MONITORS fills the monitor that the window is on. So
/// the window is mapped there first, since going full screen erases its position hint.
void show_on_monitor(GLFWwindow* window, const Monitor& monitor) {
  glfwSetWindowAttrib(window, GLFW_DECORATED,
                      GLFW_FALSE);  // Mutter would add the title bar's height
  request_x11_full_screen(window);  // i3 ignores the position of any other window
  glfwSetWindowPos(window, monitor.area.left, monitor.area.top);
  glfwShowWindow(window);
  fill_monitor(window, monitor);
}

void toggle_full_screen(GLFWwindow* window, PixelRect& windowed) {
  if (glfwGetWindowMonitor(window) != nullptr) {
    glfwSetWindowMonitor(window, nullptr, windowed.left, windowed.top, windowed.width(),
                         windowed.height(), GLFW_DONT_CARE);
    glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_NORMAL);
    return;
  }
  windowed = area_of(window);
  fill_monitor(window, Display::monitor_under(windowed));
}

/// Turned and flipped like the screen's signal, so that it reads right on the wall.
Image as_signal(const Image& upright, Screen screen) {
  const Rect place{0, 0, 1.0 * upright.size().width, 1.0 * upright.size().height};
  screen.resolution = upright.size();
  if (screen.is_turned_sideways()) std::swap(screen.resolution.width, screen.resolution.height);
  const Hanging hanging(screen, place);
  Image signal(screen.resolution);
  for (int y = 0; y < screen.resolution.height; ++y) {
    for (int x = 0; x < screen.resolution.width; ++x) {
      const auto [column, row] = hanging.to_wall({x + 0.5, y + 0.5});
      signal.row(y)[x] = upright.row(static_cast<int>(row))[static_cast<int>(column)];
    }
  }
  return signal;
}

void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
  const bool is_arrow = key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP;
  if (action == GLFW_RELEASE || (action == GLFW_REPEAT && !is_arrow)) return;
  static_cast<std::vector<KeyPress>*>(glfwGetWindowUserPointer(window))
      ->push_back(KeyPress::from_glfw(key, scancode, modifiers));
}

}  // namespace

KeyPress KeyPress::from_glfw(int key, int scancode, int modifiers) {
  // GLFW names keys by their place on a US keyboard, where a German Z is a Y.
  const char* letter = glfwGetKeyName(key, scancode);
  if (letter != nullptr && *letter >= 'a' && *letter <= 'z') key = GLFW_KEY_A + (*letter - 'a');
  return {key, modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL | GLFW_MOD_ALT)};
}

std::shared_ptr<const Image> OutputWindows::label_for(const Screen& screen, std::size_t index) {
  constexpr int kLabelHeight = 240;
  const Screen looks{.name = screen.name, .rotation = screen.rotation, .flip = screen.flip};
  labels_.resize(std::max(labels_.size(), index + 1));
  Label& label = labels_[index];
  if (label.of != looks)
    label = {looks, std::make_shared<const Image>(
                        as_signal(make_label(screen.name, kLabelHeight), looks))};
  return label.image;
}

std::vector<OutputWindows::Wanted> OutputWindows::plan(const Wall& wall,
                                                       std::span<const Binding> bindings,
                                                       const Overlays& overlays) {
  std::vector<Wanted> windows;
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const Screen& screen = wall.screens[index];
    std::optional<Monitor> monitor = bindings[index].monitor;
    if (!monitor && bindings[index].state != Binding::State::kWindow) continue;
    ScreenView view{.screen = index,
                    .label = overlays.identifies ? label_for(screen, index) : nullptr};
    if (overlays.handled_screen == index) view.handles = overlays.handles;
    Identity identity{"Mullion output " + screen.name, {}, screen.resolution};
    if (is_simulated(screen) && index < overlays.looks.size()) {
      view.look = overlays.looks[index];
      identity.title += " (simulated)";
    }
    if (monitor) {
      const bool is_shared = std::ranges::count(bindings, monitor, &Binding::monitor) > 1;
      if (is_shared || screen.monitor_offset != Pair{}) view.offset = screen.monitor_offset;
      monitor->work_area = {};  // a task bar that comes or goes changes nothing here
      identity = {"Mullion output on " + monitor->name, monitor, {}};
    }
    auto window = std::ranges::find(windows, identity, &Wanted::identity);
    if (window == windows.end()) window = windows.insert(window, {identity, {}});
    window->views.push_back(std::move(view));
  }
  return windows;
}

void OutputWindows::open(const Wanted& wanted, const Wall& wall) {
  const Monitor monitor = wanted.identity.monitor.value_or(Display::monitors().front());
  const PixelRect place = wanted.identity.monitor
                              ? monitor.area
                              : arrange(wall, monitor.work_area)[wanted.views.front().screen];
  Window made = display_.make_window(wanted.identity.title, {place.width(), place.height()});
  GLFWwindow* window = made.get();
  Output& output = outputs_.emplace_back();
  output.identity = wanted.identity;
  output.window = std::move(made);
  output.windowed = place;
  glfwSetWindowUserPointer(window, &output.keys);
  glfwSetKeyCallback(window, on_key);
  glfwSetWindowAttrib(window, GLFW_FOCUS_ON_SHOW, GLFW_FALSE);
  if (wanted.identity.monitor) {
    show_on_monitor(window, monitor);
  } else {
    glfwSetWindowPos(window, place.left, place.top);
    glfwShowWindow(window);
  }
  if (takes_focus_ && glfwGetWindowAttrib(window, GLFW_VISIBLE) == GLFW_TRUE)
    glfwFocusWindow(window);
  output.presenter.emplace(window, Presenter::Contents{framebuffer_size(window), wanted.views},
                           monitor.refresh_rate, display_.queue());
}

void OutputWindows::update(const Wall& wall, std::span<const Binding> bindings,
                           const Overlays& overlays) {
  std::vector<Wanted> windows = plan(wall, bindings, overlays);
  std::size_t changes = outputs_.remove_if([&](const Output& output) {
    return std::ranges::count(windows, output.identity, &Wanted::identity) == 0;
  });
  for (Wanted& wanted : windows) {
    const auto output = std::ranges::find(outputs_, wanted.identity, &Output::identity);
    if (output == outputs_.end()) {
      open(wanted, wall);
      ++changes;
    } else if (std::optional<Presenter>& presenter = output->presenter) {
      presenter->show({framebuffer_size(output->window.get()), std::move(wanted.views)});
    }
  }
  if (changes == 0) return;
  rate_checked_ = {};
  wait_until_started();
}

void OutputWindows::wait_until_started() const {
  // A window that is not on show may never finish a swap.
  const Instant limit = Clock::now() + std::chrono::seconds(1);
  const auto is_starting = [](const Output& output) {
    return output.presenter && !output.presenter->has_started();
  };
  while (std::ranges::any_of(outputs_, is_starting) && Clock::now() < limit)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

std::optional<double> OutputWindows::refresh_rate() {
  // Windows can be moved, but asking the X server is too slow for every frame.
  if (Clock::now() - rate_checked_ < std::chrono::seconds(1)) return refresh_rate_;
  rate_checked_ = Clock::now();
  refresh_rate_.reset();
  for (const Output& output : outputs_) {
    const std::optional<Monitor>& monitor = output.identity.monitor;
    const double rate =
        (monitor ? *monitor : Display::monitor_under(area_of(output.window.get()))).refresh_rate;
    refresh_rate_ = std::min(refresh_rate_.value_or(rate), rate);
  }
  return refresh_rate_;
}

std::vector<KeyPress> OutputWindows::take_keys() {
  std::vector<KeyPress> keys;
  for (Output& output : outputs_) {
    GLFWwindow* window = output.window.get();
    if (glfwWindowShouldClose(window) == GLFW_TRUE) keys.push_back({GLFW_KEY_ESCAPE, 0});
    for (const KeyPress& press : std::exchange(output.keys, {})) {
      if (press.key == GLFW_KEY_F11 && !output.identity.monitor) {
        toggle_full_screen(window, output.windowed);
      } else {
        keys.push_back(press);
      }
    }
  }
  return keys;
}

}  // namespace mullion
