#include "tests/support/desktop.h"

#include <cstdlib>
#include <sstream>

#include "support/text.h"
// Last, since its macros clash with GoogleTest's names.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace mullion::test {
namespace {

Image capture(const std::string& name, std::optional<::Window> window, PixelRect area) {
  const std::unique_ptr<::Display, decltype(&XCloseDisplay)> display(XOpenDisplay(name.c_str()),
                                                                     XCloseDisplay);
  const ::Window id = window.value_or(DefaultRootWindow(display.get()));
  XWindowAttributes shape{};
  XGetWindowAttributes(display.get(), id, &shape);
  if (window) area = {0, 0, shape.width, shape.height};
  Image image({area.width(), area.height()});
  XImage* dump =
      XGetImage(display.get(), id, area.left, area.top, static_cast<unsigned>(area.width()),
                static_cast<unsigned>(area.height()), AllPlanes, ZPixmap);
  for (int y = 0; y < area.height(); ++y) {
    for (int x = 0; x < area.width(); ++x) {
      const auto value = static_cast<unsigned>(XGetPixel(dump, x, y));
      image.row(y)[x] = shape.depth == 30
                            ? value
                            : rgba8(value >> 16U & 0xffU, value >> 8U & 0xffU, value & 0xffU);
    }
  }
  XDestroyImage(dump);
  return image;
}

std::size_t count_of(std::string_view text, std::string_view words) {
  std::size_t count = 0;
  for (auto at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1))
    ++count;
  return count;
}

}  // namespace

XServer::XServer(Arguments command, const Path& folder) {
  command.insert(command.end(), {"-displayfd", "1", "-nolisten", "tcp", "-noreset"});
  const Process& server = process_.emplace(command, folder);
  std::string number;
  const auto has_number = [&] {
    std::istringstream lines(server.output());
    while (std::getline(lines, number)) {
      if (parse_number(number)) return true;
    }
    return false;
  };
  if (!eventually(has_number))
    throw Error("{} did not start: {}", command.front(), server.output());
  name_ = fmt::format(":{}", number);
}

Image capture_desktop(const std::string& display, const PixelRect& area) {
  return capture(display, std::nullopt, area);
}

const std::string& test_display() {
  static const std::string given =
      std::getenv("MULLION_TEST_DISPLAY") != nullptr ? std::getenv("MULLION_TEST_DISPLAY") : "";
  if (!given.empty()) return given;
  static const XServer server({"Xvfb", "-screen", "0", "1920x1080x24"});
  return server.name();
}

RunningApp::RunningApp(const Arguments& arguments, const Path& folder, std::string display)
    : display_(std::move(display)),
      process_(mullion_with(arguments), folder,
               {"DISPLAY=" + display_, "SPDLOG_LEVEL=trace", "XDG_STATE_HOME=" + folder.string(),
                "XDG_CONFIG_HOME=" + folder.string()}) {}

bool RunningApp::says(std::string_view words) {
  return eventually([&] { return process_.output().contains(words); });
}

std::string RunningApp::xdotool(const Arguments& arguments) {
  Arguments command{"xdotool"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Process tool(command, ".", {"DISPLAY=" + display_, "LC_ALL=C.UTF-8"});
  tool.wait();
  return std::string(trimmed(tool.output()));
}

void RunningApp::settle() {
  const auto frames = [this] { return count_of(process_.output(), "panel frame"); };
  const std::size_t enough = frames() + 4;
  if (!eventually([&] { return frames() >= enough || process_.has_ended(); }))
    throw Error("the panel has stalled");
}

std::string RunningApp::window_named(const std::string& title) {
  std::string window;
  const auto is_there = [&] {
    window = xdotool({"search", "--onlyvisible", "--name", fmt::format("^{}$", title)});
    return parse_number(window).has_value();
  };
  if (!eventually(is_there)) throw Error("no window is named {}:\n{}", title, process_.output());
  return window;
}

std::optional<PixelRect> RunningApp::place_of(const std::string& control) const {
  const std::string output = process_.output();
  const std::string prefix = fmt::format("control [{}] at ", control);
  const std::size_t line = output.rfind(prefix);
  if (line == std::string::npos) return std::nullopt;
  PixelRect place;
  std::istringstream(output.substr(line + prefix.size(), 40)) >> place.left >> place.top >>
      place.right >> place.bottom;
  return place;
}

bool RunningApp::shows(const std::string& control) {
  return eventually([&] { return place_of(control).has_value(); });
}

void RunningApp::point_at(const std::string& control, double along) {
  if (!shows(control)) throw Error("the panel has no control named {}", control);
  settle();  // a dialog finds its place in its second frame
  const PixelRect place = place_of(control).value_or(PixelRect{});
  const std::string panel = window_named("Mullion");
  xdotool({"windowraise", panel, "windowfocus", panel, "mousemove", "--window", panel,
           std::to_string(place.left + static_cast<int>(along * (place.width() - 1))),
           std::to_string((place.top + place.bottom) / 2)});
  settle();
}

void RunningApp::click(const std::string& control) {
  point_at(control);
  xdotool({"click", "1"});
  settle();
}

void RunningApp::drag(const std::string& control, double from, double to) {
  point_at(control, from);
  xdotool({"mousedown", "1"});
  point_at(control, (from + to) / 2);
  point_at(control, to);
  xdotool({"mouseup", "1"});
  settle();
}

void RunningApp::drag_by(const std::string& control, int right, int down) {
  point_at(control);
  for (const Arguments& step :
       {Arguments{"mousedown", "1"},
        {"mousemove_relative", "--", std::to_string(right), std::to_string(down)},
        {"mouseup", "1"}}) {
    xdotool(step);
    settle();
  }
}

void RunningApp::fill_in(const std::string& control, const std::string& words) {
  click(control);
  press("ctrl+a");
  xdotool({"type", "--", words});
  press("Return");
}

void RunningApp::press(const std::string& keys) {
  xdotool({"key", keys});
  settle();
}

Image RunningApp::capture(const std::string& title) {
  const std::string window = window_named(title);
  xdotool({"windowraise", window});
  return test::capture(display_, std::stoul(window), {});
}

}  // namespace mullion::test
