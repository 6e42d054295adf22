#include "telemetry/system_monitor.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "support/sleep.h"

namespace mullion {
namespace {

/// The rest of the first line that starts with `key`, without separators and quotes around it.
std::string field_of(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t:=\"", key.size());
    if (!line.starts_with(key) || value == std::string::npos) continue;
    return line.substr(value, line.find('"', value) - value);
  }
  return {};
}

Machine describe_machine(const Nvml& nvml) {
  utsname system{};
  ::uname(&system);
  const std::string memory = field_of("/proc/meminfo", "MemTotal");
  return {.os = field_of("/etc/os-release", "PRETTY_NAME"),
          .cpu = field_of("/proc/cpuinfo", "model name"),
          .gpu = nvml.device_name(),
          .ram_kib = memory.substr(0, memory.find(' ')),
          .kernel = system.release,
          .driver = nvml.driver_version(),
          .cpu_governor = field_of("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "")};
}

struct CpuTicks {
  [[nodiscard]] float percent_since(const CpuTicks& earlier) const {
    return static_cast<float>(100 * (1 - (idle - earlier.idle) / (total - earlier.total)));
  }

  double idle = 0;
  double total = 0;
};

CpuTicks read_cpu_ticks() {
  std::ifstream file("/proc/stat");
  std::string label;
  file >> label;
  CpuTicks ticks;
  double count = 0;
  // user, nice, system, idle, iowait, irq, softirq, steal
  for (int column = 0; column < 8 && file >> count; ++column) {
    ticks.total += count;
    if (column == 3 || column == 4) ticks.idle += count;
  }
  return ticks;
}

float read_resident_gib() {
  double size = 0;
  double pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> size >> pages)) return kNotMeasured;
  return static_cast<float>(pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) * 0x1p-30);
}

}  // namespace

SystemMonitor::SystemMonitor(const std::string& pci_bus_id)
    : nvml_(pci_bus_id),
      machine_(describe_machine(nvml_)),
      readings_({nvml_.read(), kNotMeasured, read_resident_gib()}),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void SystemMonitor::run(const std::stop_token& stop) {
  CpuTicks earlier = read_cpu_ticks();
  while (sleep_unless_stopped(std::chrono::milliseconds(250), stop)) {
    const CpuTicks ticks = read_cpu_ticks();
    readings_.set({nvml_.read(), ticks.percent_since(earlier), read_resident_gib()});
    earlier = ticks;
  }
}

}  // namespace mullion
