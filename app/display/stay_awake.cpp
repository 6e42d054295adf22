#include "display/stay_awake.h"

#include <systemd/sd-bus.h>

#include <memory>

#include "display/x11_monitor.h"
#include "support/sleep.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

using Bus = std::unique_ptr<sd_bus, decltype(&sd_bus_close_unref)>;

/// The inhibition lasts as long as the connection. Null where it was not granted.
Bus inhibit() {
  constexpr const char* kService = "org.freedesktop.ScreenSaver";
  sd_bus* opened = nullptr;
  if (sd_bus_open_user(&opened) < 0) return {nullptr, sd_bus_close_unref};
  Bus bus(opened, sd_bus_close_unref);
  sd_bus_set_method_call_timeout(opened, std::chrono::microseconds(1s).count());
  if (sd_bus_call_method(opened, kService, "/org/freedesktop/ScreenSaver", kService, "Inhibit",
                         nullptr, nullptr, "ss", "mullion", "A wall is on show") < 0)
    bus.reset();
  return bus;
}

/// It asks again now and then: at login the desktop's service may start after us, and one that is
/// restarted has forgotten.
void keep_inhibiting(const std::stop_token& stop) {
  Bus held = inhibit();
  while (sleep_unless_stopped(30s, stop)) {
    if (Bus renewed = inhibit()) held = std::move(renewed);
  }
}

}  // namespace

StayAwake::StayAwake() : inhibitor_(keep_inhibiting) {
  suspend_x11_screensaver(true);
}

StayAwake::~StayAwake() {
  suspend_x11_screensaver(false);
}

}  // namespace mullion
