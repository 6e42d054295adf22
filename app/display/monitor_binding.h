// Which monitor each screen belongs on. Connectors get renumbered and cables get swapped, and a
// calibration belongs to one physical display, so its serial number counts first.
#pragma once

#include <optional>
#include <span>

#include "wall/commands.h"

struct GLFWmonitor;

namespace mullion {

struct Monitor {
  GLFWmonitor* handle = nullptr;
  std::string name;      // its connector
  std::string identity;  // from its EDID; empty where that has no serial number
  PixelRect area;        // on the desktop
  PixelRect work_area;   // without task bars
  double refresh_rate = 0;

  bool operator==(const Monitor&) const = default;
};

/// Maker, model and serial number, such as "DEL-A0B1-7MT0186K1J3L". Empty with no serial number.
[[nodiscard]] std::string identity_from_edid(std::span<const unsigned char> edid);

struct Binding {
  enum class State : std::uint8_t {
    kWindow,  // it names no monitor
    kFound,
    kElsewhere,  // on another node
    kReplaced,   // another display is on its connector
    kWaiting,
  };

  State state = State::kWindow;
  std::optional<Monitor> monitor;

  bool operator==(const Binding&) const = default;
};

/// One for each screen.
[[nodiscard]] std::vector<Binding> bind_screens(const Wall& wall, std::span<const Monitor> monitors,
                                                ScreenSet elsewhere = {});

/// Such as "on DP-1" or "waiting for DP-1".
[[nodiscard]] std::string describe(const Binding& binding, const Screen& screen);
/// Empty unless the monitors in use refresh at different rates.
[[nodiscard]] std::string describe_mismatched_rates(std::span<const Binding> bindings);

/// Null makes it a window.
[[nodiscard]] Command put_on_monitor(const Screen& screen, const Monitor* monitor);
[[nodiscard]] Command swap_monitors(const Screen& a, const Screen& b);
/// One screen on each, laid out as on the desktop, in pixels.
[[nodiscard]] std::vector<Screen> screens_from(std::span<const Monitor> monitors);

}  // namespace mullion
