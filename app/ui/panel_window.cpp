#include "ui/panel_window.h"

#include <glad/gl.h>
// glad has to come first.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "support/log.h"
#include "ui/fonts.h"
#include "ui/theme.h"

namespace mullion::ui {
namespace {

constexpr Size kPreferredSize{1440, 860};
constexpr Size kLeastSize{1048, 560};

/// The desktop's own scale, unless the monitor is plainly denser than the desktop was told.
float scale_on(const Monitor& monitor) {
  float scale = 1;
  if (monitor.handle != nullptr) glfwGetMonitorContentScale(monitor.handle, &scale, nullptr);
  const int shorter_side = std::min(monitor.area.width(), monitor.area.height());
  return scale > 1 ? scale : std::max(1.0F, std::floor(static_cast<float>(shorter_side) / 270) / 4);
}

Window make_panel_window(const Display& display) {
  const Monitor monitor = Display::monitors().front();
  const PixelRect& desktop = monitor.work_area;
  const auto scaled = [&](int length) {
    return static_cast<int>(static_cast<float>(length) * scale_on(monitor));
  };
  const Size size{std::min(scaled(kPreferredSize.width), desktop.width()),
                  std::min(scaled(kPreferredSize.height), desktop.height())};
  Window window = display.make_window("Mullion", size);
  glfwSetWindowPos(window.get(), desktop.left + (desktop.width() - size.width) / 2,
                   desktop.top + (desktop.height() - size.height) / 2);
  glfwSetWindowSizeLimits(window.get(), std::min(kLeastSize.width, size.width),
                          std::min(kLeastSize.height, size.height), GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwShowWindow(window.get());
  return window;
}

/// A field that is being typed in keeps every key but those that save, open and quit.
bool is_for_the_panel(KeyPress press, int action) {
  const bool may_repeat = press.key >= GLFW_KEY_RIGHT && press.key <= GLFW_KEY_UP;
  if (action == GLFW_RELEASE || (action == GLFW_REPEAT && !may_repeat)) return false;
  const bool is_file_key =
      press.key == GLFW_KEY_S || press.key == GLFW_KEY_O || press.key == GLFW_KEY_Q;
  return !ImGui::GetIO().WantTextInput ||
         (is_file_key && (press.modifiers & GLFW_MOD_CONTROL) != 0);
}

int events_queued_in_imgui() {
#if IMGUI_VERSION_NUM >= 18700
  return ImGui::GetCurrentContext()->InputEventsQueue.Size;
#else
  return 0;
#endif
}

}  // namespace

PanelWindow::PanelWindow(const Display& display)
    : window_(make_panel_window(display)), context_(window_.get()) {
  GLFWwindow* window = window_.get();
  glfwSwapInterval(1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");

  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window,
                     [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
                       of(from).keyboard_.emplace_back(KeyEvent{key, scancode, action, modifiers});
                       if (IMGUI_VERSION_NUM >= 18700) of(from).forward_keyboard();
                     });
  glfwSetCharCallback(window, [](GLFWwindow* from, Letter letter) {
    of(from).keyboard_.emplace_back(letter);
    if (IMGUI_VERSION_NUM >= 18700) of(from).forward_keyboard();
  });
  glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
    of(from).input_.dropped.assign(paths, paths + count);
  });
}

PanelWindow::~PanelWindow() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

PanelWindow& PanelWindow::of(GLFWwindow* window) {
  return *static_cast<PanelWindow*>(glfwGetWindowUserPointer(window));
}

/// Before 1.87, ImGui samples keys once a frame and would miss a tap that is shorter than one. So
/// this stops after each press of a key that ImGui acts on, and the rest wait for the next frame.
void PanelWindow::forward_keyboard() {
  bool has_typed = false;
  for (; !keyboard_.empty(); keyboard_.pop_front()) {
    if (const auto* letter = std::get_if<Letter>(&keyboard_.front())) {
      ImGui_ImplGlfw_CharCallback(window_.get(), *letter);
      has_typed = true;
      continue;
    }
    const auto [key, scancode, action, modifiers] = std::get<KeyEvent>(keyboard_.front());
    const bool is_modifier = key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER;
    const bool is_command = action != GLFW_RELEASE && !is_modifier &&
                            (key >= GLFW_KEY_ESCAPE || (modifiers & GLFW_MOD_CONTROL) != 0);
    if (is_command && has_typed) return;
    ImGui_ImplGlfw_KeyCallback(window_.get(), key, scancode, action, modifiers);
    const KeyPress press = KeyPress::from_glfw(key, scancode, modifiers);
    if (is_for_the_panel(press, action)) input_.keys.push_back(press);
    if (!is_command) continue;
    keyboard_.pop_front();
    return;
  }
}

PanelWindow::Input PanelWindow::begin_frame(float zoom) {
  GLFWwindow* window = window_.get();
  do {
    Display::handle_events(next_frame_ - Clock::now());
  } while (Clock::now() < next_frame_);
  frame_start_ = Clock::now();
  forward_keyboard();
  input_.wants_to_close = glfwWindowShouldClose(window) == GLFW_TRUE;
  glfwSetWindowShouldClose(window, GLFW_FALSE);

  // Asking the X server about monitors is too slow for every frame.
  const PixelRect area = area_of(window);
  if (frame_start_ - monitor_checked_ > std::chrono::seconds(1)) {
    monitor_checked_ = frame_start_;
    const Monitor monitor = Display::monitor_under(area);
    monitor_scale_ = scale_on(monitor);
    period_ = from_seconds(1 / monitor.refresh_rate);
  }
  // On Wayland, the framebuffer is scaled already.
  const float density = std::max(1.0F, static_cast<float>(framebuffer_size(window).width) /
                                           static_cast<float>(std::max(area.width(), 1)));
  const float fitting = std::min(static_cast<float>(area.width()) / kLeastSize.width,
                                 static_cast<float>(area.height()) / kLeastSize.height);
  const float scale =
      std::max(0.5F, std::min(zoom * monitor_scale_ / density, std::floor(fitting * 8) / 8));
  apply_theme(scale);
  update_fonts(scale, density);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return std::exchange(input_, {});
}

void PanelWindow::set_in_front(bool in_front) {
  if (!in_front) {
    glfwHideWindow(window_.get());
    return;
  }
  glfwShowWindow(window_.get());
  glfwFocusWindow(window_.get());
}

bool PanelWindow::is_in_front() const {
  return !is_hidden() && glfwGetWindowAttrib(window_.get(), GLFW_FOCUSED) == GLFW_TRUE;
}

bool PanelWindow::is_hidden() const {
  return glfwGetWindowAttrib(window_.get(), GLFW_VISIBLE) == GLFW_FALSE;
}

void PanelWindow::end_frame() {
  ImGui::Render();
  next_frame_ = frame_start_ + period_;
  if (is_hidden()) return;  // its swaps might never return
  const Size size = framebuffer_size(window_.get());
  glViewport(0, 0, size.width, size.height);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  gl::Fence::now().wait_on_cpu();
  // Where drawing the panel is slow, as with software OpenGL, it rests twice as long as it works,
  // and leaves the processor to the outputs.
  next_frame_ = frame_start_ +
                std::max(period_ * 9 / 10, std::min<Duration>(3 * (Clock::now() - frame_start_),
                                                              std::chrono::seconds(1)));
  glfwSwapBuffers(window_.get());
  if (keyboard_.empty() && events_queued_in_imgui() == 0)
    log::trace("panel frame, with no input waiting");
}

}  // namespace mullion::ui
