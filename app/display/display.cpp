#include "display/display.h"

#include <glad/gl.h>
// glad has to come first.
#include <GLFW/glfw3.h>

#include <cstdlib>

#include "colour/readings.h"
#include "display/x11_monitor.h"
#include "support/error.h"

namespace mullion {
namespace {

bool has_monitor_news = false;

const char* glfw_reason() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return reason != nullptr ? reason : "no cause given";
}

}  // namespace

void DestroyWindow::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
}

PixelRect area_of(GLFWwindow* window) {
  int x = 0;
  int y = 0;
  Size size;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &size.width, &size.height);
  return {x, y, x + size.width, y + size.height};
}

Size framebuffer_size(GLFWwindow* window) {
  Size size;
  glfwGetFramebufferSize(window, &size.width, &size.height);
  return size;
}

CurrentContext::CurrentContext(GLFWwindow* window) : previous_(glfwGetCurrentContext()) {
  glfwMakeContextCurrent(window);
}

CurrentContext::~CurrentContext() {
  glfwMakeContextCurrent(previous_);
}

Display::Library::Library() {
#ifdef GLFW_PLATFORM
  // Wayland lets no program place its windows, so XWayland serves a wall better.
  if (std::getenv("DISPLAY") != nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) throw Error("no display ({})", glfw_reason());
}

Display::Library::~Library() {
  glfwTerminate();
}

Display::Display() {
  const GLFWvidmode* mode =
      glfwGetPrimaryMonitor() != nullptr ? glfwGetVideoMode(glfwGetPrimaryMonitor()) : nullptr;
  has_10_bits_ = mode != nullptr && mode->redBits >= 10;
  glfwSetMonitorCallback([](GLFWmonitor*, int) { has_monitor_news = true; });
  hidden_ = make_window("Mullion", {1, 1});
  const CurrentContext current(hidden_.get());
  if (gladLoadGL(glfwGetProcAddress) == 0) throw Error("OpenGL's functions cannot be loaded");
  renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

std::vector<Monitor> Display::monitors() {
  int count = 0;
  GLFWmonitor** handles = glfwGetMonitors(&count);
  std::vector<Monitor> all;
  for (GLFWmonitor* handle : std::span(handles, static_cast<std::size_t>(count))) {
    const GLFWvidmode* mode = glfwGetVideoMode(handle);
    if (mode == nullptr || mode->width <= 0 || mode->height <= 0) continue;
    int x = 0;
    int y = 0;
    glfwGetMonitorPos(handle, &x, &y);
    const PixelRect area{x, y, x + mode->width, y + mode->height};
    Size work;
    glfwGetMonitorWorkarea(handle, &x, &y, &work.width, &work.height);
    const bool has_work_area = work.width > 0 && work.height > 0;
    all.push_back({handle, glfwGetMonitorName(handle), "", area,
                   has_work_area ? PixelRect{x, y, x + work.width, y + work.height} : area,
                   mode->refreshRate > 0 ? mode->refreshRate : kDefaultRefreshRate});
    add_x11_details(all.back());
  }
  // A desktop with every display unplugged can still hold windows.
  constexpr PixelRect kAssumed{0, 0, 1920, 1080};
  if (all.empty()) all.push_back({nullptr, "", "", kAssumed, kAssumed, kDefaultRefreshRate});
  return all;
}

std::vector<double> Display::gamma_ramp(const std::optional<Monitor>& monitor) {
  // One that has just been unplugged has no handle any more.
  int count = 0;
  GLFWmonitor** handles = glfwGetMonitors(&count);
  if (!monitor || std::count(handles, handles + count, monitor->handle) == 0) return {};
  const GLFWgammaramp* ramp = glfwGetGammaRamp(monitor->handle);
  if (ramp == nullptr || ramp->size < 2) return {};
  std::vector<double> curves;
  for (const unsigned short* levels : {ramp->red, ramp->green, ramp->blue}) {
    const std::vector<double> curve(levels, levels + ramp->size);
    for (std::size_t point = 0; point < kCardCurvePoints; ++point)
      curves.push_back(interpolate(curve, static_cast<double>(point) / (kCardCurvePoints - 1)) /
                       65535);
  }
  return curves;
}

bool Display::take_monitor_news() {
  return std::exchange(has_monitor_news, false);
}

Monitor Display::monitor_under(const PixelRect& area) {
  const int x = (area.left + area.right) / 2;
  const int y = (area.top + area.bottom) / 2;
  const std::vector<Monitor> all = monitors();
  for (const Monitor& monitor : all) {
    const auto [left, top, right, bottom] = monitor.area;
    if (x >= left && x < right && y >= top && y < bottom) return monitor;
  }
  return all.front();
}

void Display::handle_events(Duration patience) {
  if (patience > Duration::zero()) {
    glfwWaitEventsTimeout(to_seconds(patience));
  } else {
    glfwPollEvents();
  }
}

Window Display::make_window(const std::string& title, Size size) const {
  glfwDefaultWindowHints();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  for (const int channel : {GLFW_RED_BITS, GLFW_GREEN_BITS, GLFW_BLUE_BITS})
    glfwWindowHint(channel, has_10_bits_ ? 10 : 8);
  glfwWindowHint(GLFW_ALPHA_BITS, 0);
  glfwWindowHint(GLFW_SRGB_CAPABLE, GLFW_TRUE);  // only the panel's preview of blends turns it on
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Mullion");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "mullion");
  Window window(glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, hidden_.get()));
  if (!window) throw Error("cannot open a window with OpenGL 3.3 ({})", glfw_reason());
  return window;
}

}  // namespace mullion
