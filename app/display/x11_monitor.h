// What X11 knows of a monitor and GLFW does not tell. Main thread only.
#pragma once

#include "display/monitor_binding.h"

struct GLFWwindow;

namespace mullion {

/// Asks the window manager to map a hidden window as full screen. Nothing happens outside X11.
void request_x11_full_screen(GLFWwindow* window);

/// Fills in its identity, and its refresh rate to a hundredth. On Wayland it does nothing.
void add_x11_details(Monitor& monitor);

/// Also display sleep. Suspending wakes the displays first. Nothing happens outside X11.
void suspend_x11_screensaver(bool is_suspended);

}  // namespace mullion
