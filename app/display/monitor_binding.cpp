#include "display/monitor_binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace mullion {
namespace {

/// VESA E-EDID 1.4, section 3.10: the text of a display descriptor tagged 0xff.
std::string serial_text_of(std::span<const unsigned char> edid) {
  for (std::size_t at = 54; at <= 108; at += 18) {
    if (edid[at] != 0 || edid[at + 1] != 0 || edid[at + 3] != 0xff) continue;
    std::string text;
    std::ranges::copy_if(edid.subspan(at + 5, 13), std::back_inserter(text),
                         [](int c) { return c > ' ' && c < 0x7f; });
    return text;
  }
  return {};
}

/// Cheap displays often all have one serial number.
const Monitor* monitor_by_identity(const Screen& screen, const Wall& wall,
                                   std::span<const Monitor> monitors) {
  const auto shares_it = [&](const Screen& other) {
    return other.monitor_id == screen.monitor_id && other.monitor != screen.monitor;
  };
  if (screen.monitor_id.empty() || std::ranges::any_of(wall.screens, shares_it) ||
      std::ranges::count(monitors, screen.monitor_id, &Monitor::identity) != 1) {
    return nullptr;
  }
  return &*std::ranges::find(monitors, screen.monitor_id, &Monitor::identity);
}

Binding bind(const Screen& screen, const Wall& wall, std::span<const Monitor> monitors) {
  using State = Binding::State;
  if (screen.monitor.empty()) return {};
  if (const Monitor* own = monitor_by_identity(screen, wall, monitors))
    return {State::kFound, *own};
  const auto plugged = std::ranges::find(monitors, screen.monitor, &Monitor::name);
  if (plugged == monitors.end()) return {State::kWaiting, {}};
  const auto has_moved_here = [&](const Screen& other) {
    return other.monitor != screen.monitor &&
           monitor_by_identity(other, wall, monitors) == &*plugged;
  };
  if (std::ranges::any_of(wall.screens, has_moved_here)) return {State::kWaiting, {}};
  // Under Wayland no monitor has an identity.
  const bool can_tell =
      std::ranges::any_of(monitors, [](const Monitor& each) { return !each.identity.empty(); });
  const bool is_another =
      can_tell && !screen.monitor_id.empty() && screen.monitor_id != plugged->identity;
  return {is_another ? State::kReplaced : State::kFound, *plugged};
}

Command outputs_of(const Screen& from, const Screen& to) {
  return {
      {to.name, "node", from.node},
      {to.name, "monitor", from.monitor},
      {to.name, "monitor_id", from.monitor_id},
      {to.name, "monitor_offset", Numbers(from.monitor_offset.begin(), from.monitor_offset.end())}};
}

}  // namespace

std::string identity_from_edid(std::span<const unsigned char> edid) {
  if (edid.size() < 128) return {};
  const auto little_endian = [edid](std::size_t at) { return edid[at] + 256U * edid[at + 1]; };
  const unsigned maker = 256U * edid[8] + edid[9];
  const auto letter = [maker](unsigned shift) {
    return static_cast<char>('@' + (maker >> shift & 31U));
  };
  const unsigned number = little_endian(12) + 65536U * little_endian(14);
  std::string serial = serial_text_of(edid);
  if (serial.empty() && number != 0) serial = fmt::format("{}", number);
  if (serial.empty()) return {};
  return fmt::format("{}{}{}-{:04X}-{}", letter(10), letter(5), letter(0), little_endian(10),
                     serial);
}

std::vector<Binding> bind_screens(const Wall& wall, std::span<const Monitor> monitors,
                                  ScreenSet elsewhere) {
  Wall here;  // another machine has connectors of the same names
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const Screen& screen = wall.screens[index];
    if (!elsewhere[index])
      here.screens.push_back({.monitor = screen.monitor, .monitor_id = screen.monitor_id});
  }
  std::vector<Binding> bindings;
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    bindings.push_back(elsewhere[index] ? Binding{Binding::State::kElsewhere}
                                        : bind(wall.screens[index], here, monitors));
  }
  return bindings;
}

std::string describe(const Binding& binding, const Screen& screen) {
  if (binding.state == Binding::State::kWindow) return "in a window";
  if (binding.state == Binding::State::kElsewhere)
    return screen.node.empty() ? "on no node" : "on node " + screen.node;
  if (!binding.monitor) return "waiting for " + screen.monitor;
  const bool is_replaced = binding.state == Binding::State::kReplaced;
  return fmt::format("on {}{}", binding.monitor->name,
                     is_replaced ? ", which is a new display and uncalibrated" : "");
}

std::string describe_mismatched_rates(std::span<const Binding> bindings) {
  std::map<double, std::string> examples;
  for (const Binding& binding : bindings) {
    if (binding.monitor) examples[binding.monitor->refresh_rate] = binding.monitor->name;
  }
  if (examples.size() < 2) return {};
  std::vector<std::string> rates;
  for (const auto& [rate, name] : examples) rates.push_back(fmt::format("{} at {} Hz", name, rate));
  return fmt::format(
      "the monitors refresh at different rates ({}), so motion will stutter on the faster",
      fmt::join(rates, ", "));
}

Command put_on_monitor(const Screen& screen, const Monitor* monitor) {
  return {{screen.name, "monitor", monitor != nullptr ? monitor->name : ""},
          {screen.name, "monitor_id", monitor != nullptr ? monitor->identity : ""}};
}

Command swap_monitors(const Screen& a, const Screen& b) {
  Command command = outputs_of(a, b);
  std::ranges::move(outputs_of(b, a), std::back_inserter(command));
  return command;
}

std::vector<Screen> screens_from(std::span<const Monitor> monitors) {
  std::vector<Monitor> in_reading_order(monitors.begin(), monitors.end());
  std::ranges::sort(in_reading_order, {}, [](const Monitor& monitor) {
    return std::pair(monitor.area.top, monitor.area.left);
  });
  std::vector<Screen> screens;
  for (const Monitor& monitor : in_reading_order) {
    screens.push_back({.name = default_screen_name(screens.size()),
                       .resolution = {monitor.area.width(), monitor.area.height()},
                       .position = Pair{1.0 * monitor.area.left, 1.0 * monitor.area.top},
                       .monitor = monitor.name,
                       .monitor_id = monitor.identity});
  }
  return screens;
}

}  // namespace mullion
