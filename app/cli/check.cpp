#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments.h"
#include "display/display.h"
#include "match/screen_readings.h"
#include "media/playlist.h"
#include "support/error.h"
#include "support/text.h"
#include "support/version.h"
#include "telemetry/system_monitor.h"
#include "wall/matched.h"

namespace mullion::cli {
namespace {

void print_fact(std::string_view name, std::string_view value) {
  fmt::print("{:<10}{}\n", name, printable(redact_message(value)));
}

void check_display(std::optional<Display>& display) {
  try {
    print_fact("OpenGL", display.emplace().renderer());
    for (const Monitor& monitor : Display::monitors()) {
      print_fact("Monitor",
                 fmt::format("{}: {}x{} at {} Hz {}", monitor.name, monitor.area.width(),
                             monitor.area.height(), monitor.refresh_rate, monitor.identity));
    }
  } catch (const Error& error) {
    print_fact("OpenGL", error.what());
  }
}

void check_gpu(const std::optional<Display>& display) {
  std::optional<CurrentContext> context;
  if (display) context.emplace(display->output_context());
  std::string pci_bus_id;
  try {
    const BackendInfo cuda =
        make_cuda_backend(display ? TextureRoute::kInterop : TextureRoute::kNone)->info();
    print_fact("CUDA", display ? fmt::format("{}, with {}", cuda.device, cuda.route) : cuda.device);
    pci_bus_id = cuda.pci_bus_id;
  } catch (const Error& error) {
    print_fact("CUDA", fmt::format("not available: {}", error.what()));
  }
  const SystemMonitor monitor(pci_bus_id);
  const Machine& machine = monitor.machine();
  const char* problem = monitor.latest().gpu.load_percent.problem;
  print_fact("NVML",
             problem != nullptr ? fmt::format("n/a: {}", problem) : "driver " + machine.driver);
  print_fact("CPU", fmt::format("{}; {}", machine.cpu, make_cpu_backend()->info().device));
  print_fact("System", fmt::format("{}, Linux {}", machine.os, machine.kernel));
}

/// Returns whether the wall can be shown as its file asks.
bool check_wall(const std::string& file, const std::string& node, bool has_display) {
  const Wall wall = Document::open(file).wall();
  check_node(wall, node);
  const Layout layout = BakedWall(wall).layout();  // which reads its files
  print_fact("Wall", fmt::format("{}: content of {:.0f}x{:.0f} fits it best", file,
                                 layout.bounds.width * layout.density,
                                 layout.bounds.height * layout.density));
  bool is_ready = true;
  const std::vector<Monitor> monitors = has_display ? Display::monitors() : std::vector<Monitor>();
  const std::vector<Binding> bindings = bind_screens(wall, monitors, screens_elsewhere(wall, node));
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const Screen& screen = wall.screens[index];
    print_fact("Screen", fmt::format("{}: {}x{}, {}{}", screen.name, screen.resolution.width,
                                     screen.resolution.height, describe(bindings[index], screen),
                                     is_matched(screen) ? ", matched" : ""));
    try {
      if (readings_of(screen) && !is_matched(screen) && screen.profile.empty())
        print_fact("Readings",
                   source_of_readings(screen) + " has no effect until the wall is matched");
    } catch (const Error& error) {
      print_fact("Readings", error.what());  // the show does not need them
    }
    is_ready &= !has_display || bindings[index].state != Binding::State::kWaiting;
  }
  if (const std::string rates = describe_mismatched_rates(bindings); !rates.empty())
    print_fact("Note", rates);
  for (const auto& [name, command] : wall.presets) {
    try {
      static_cast<void>(BakedWall(applied(wall, command)));
    } catch (const Error& error) {
      print_fact("Preset", fmt::format("{}: {}", name, error.what()));
      is_ready = false;
    }
  }
  for (const Path& item : list_files(Content::of(wall).paths)) {
    try {
      Frame first;
      if (!open_file(item, {})->next(first)) throw Error("no picture in it can be decoded");
    } catch (const Error& error) {
      print_fact("Playlist", fmt::format("{}: {}", item.string(), error.what()));
      is_ready = false;
    }
  }
  return is_ready;
}

}  // namespace

int check(const WallArguments& arguments) {
  print_fact("Mullion", version());
  std::optional<Display> display;
  check_display(display);
  check_gpu(display);
  return arguments.file.empty() || check_wall(arguments.file, arguments.node, display.has_value())
             ? kSuccess
             : kFailure;
}

}  // namespace mullion::cli
