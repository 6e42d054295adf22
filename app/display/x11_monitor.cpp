#include "display/x11_monitor.h"

#include <GLFW/glfw3.h>
#include <X11/Xatom.h>
#include <X11/extensions/Xrandr.h>
#include <X11/extensions/scrnsaver.h>
#include <dlfcn.h>

#include <cmath>
#include <memory>

namespace mullion {
namespace {

/// A GLFW that was built for Wayland alone lacks these.
template <typename Function>
Function* glfw_native(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

::Display* x11_display() {
  const auto get_display = glfw_native<::Display*()>("glfwGetX11Display");
  return get_display != nullptr ? get_display() : nullptr;
}

std::string read_identity(::Display* display, RROutput output) {
  constexpr long kWordsInBaseBlock = 32;
  Atom type = 0;
  int format = 0;
  unsigned long count = 0;
  unsigned long rest = 0;
  unsigned char* bytes = nullptr;
  XRRGetOutputProperty(display, output, XInternAtom(display, RR_PROPERTY_RANDR_EDID, False), 0,
                       kWordsInBaseBlock, False, False, AnyPropertyType, &type, &format, &count,
                       &rest, &bytes);
  const std::unique_ptr<unsigned char, decltype(&XFree)> owner(bytes, XFree);
  return format == 8 ? identity_from_edid({bytes, count}) : "";
}

std::optional<double> read_refresh_rate(::Display* display, RRCrtc crtc) {
  const std::unique_ptr<XRRScreenResources, decltype(&XRRFreeScreenResources)> resources(
      XRRGetScreenResourcesCurrent(display, DefaultRootWindow(display)), XRRFreeScreenResources);
  const std::unique_ptr<XRRCrtcInfo, decltype(&XRRFreeCrtcInfo)> info(
      XRRGetCrtcInfo(display, resources.get(), crtc), XRRFreeCrtcInfo);
  if (!info) return std::nullopt;
  for (const XRRModeInfo& mode :
       std::span(resources->modes, static_cast<std::size_t>(resources->nmode))) {
    const bool is_ordinary = (mode.modeFlags & (RR_Interlace | RR_DoubleScan)) == 0;
    if (mode.id != info->mode || mode.dotClock == 0 || mode.hTotal == 0 || mode.vTotal == 0 ||
        !is_ordinary)
      continue;
    return std::round(100.0 * static_cast<double>(mode.dotClock) / mode.hTotal / mode.vTotal) / 100;
  }
  return std::nullopt;
}

}  // namespace

void request_x11_full_screen(GLFWwindow* window) {
  ::Display* display = x11_display();
  if (display == nullptr) return;
  const Atom state = XInternAtom(display, "_NET_WM_STATE_FULLSCREEN", False);
  XChangeProperty(display, glfw_native<::Window(GLFWwindow*)>("glfwGetX11Window")(window),
                  XInternAtom(display, "_NET_WM_STATE", False), XA_ATOM, 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(&state), 1);
}

void suspend_x11_screensaver(bool is_suspended) {
  ::Display* display = x11_display();
  int unused = 0;
  if (display == nullptr || XScreenSaverQueryExtension(display, &unused, &unused) == False) return;
  if (is_suspended) XForceScreenSaver(display, ScreenSaverReset);
  XScreenSaverSuspend(display, is_suspended ? True : False);
  XFlush(display);
}

void add_x11_details(Monitor& monitor) {
  ::Display* display = x11_display();
  if (display == nullptr) return;
  const RROutput output = glfw_native<RROutput(GLFWmonitor*)>("glfwGetX11Monitor")(monitor.handle);
  const RRCrtc crtc = glfw_native<RRCrtc(GLFWmonitor*)>("glfwGetX11Adapter")(monitor.handle);
  if (output == 0 || crtc == 0) return;
  monitor.identity = read_identity(display, output);
  monitor.refresh_rate = read_refresh_rate(display, crtc).value_or(monitor.refresh_rate);
}

}  // namespace mullion
