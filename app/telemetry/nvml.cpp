#include "telemetry/nvml.h"

#include <dlfcn.h>

#include <array>

namespace mullion {
namespace {

// The few parts of NVML's C interface that are used here. Some toolkits lack its header.
struct Utilisation {
  unsigned gpu;
  unsigned memory;
};
struct Memory {
  unsigned long long total;
  unsigned long long free;
  unsigned long long used;
};
constexpr int kCoreSensor = 0;
constexpr int kGraphicsClock = 0;
constexpr unsigned kTextBytes = 96;

Reading reading(const char* problem, double value) {
  return {problem == nullptr ? static_cast<float>(value) : kNotMeasured, problem};
}

}  // namespace

template <typename... Args>
const char* Nvml::call(const char* function, Args... args) const {
  if (problem_ != nullptr) return problem_;
  const auto entry = reinterpret_cast<int (*)(Args...)>(::dlsym(library_, function));
  const auto describe =
      reinterpret_cast<const char* (*)(int)>(::dlsym(library_, "nvmlErrorString"));
  if (entry == nullptr || describe == nullptr) return "the NVIDIA driver is too old";
  const int status = entry(args...);
  return status == 0 ? nullptr : describe(status);
}

// The library is never unloaded, since readings point at its messages.
Nvml::Nvml(const std::string& pci_bus_id) : library_(::dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (library_ == nullptr) problem_ = "no NVIDIA driver (NVML is not installed)";
  problem_ = call("nvmlInit_v2");
  is_initialised_ = problem_ == nullptr;
  problem_ = pci_bus_id.empty()
                 ? call("nvmlDeviceGetHandleByIndex_v2", 0U, &device_)
                 : call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &device_);
}

Nvml::~Nvml() {
  problem_ = nullptr;
  if (is_initialised_) call("nvmlShutdown");
}

GpuReadings Nvml::read() const {
  const auto count = [this](double scale, const char* function, auto... selector) {
    unsigned value = 0;
    const char* problem = call(function, device_, selector..., &value);
    return reading(problem, value * scale);
  };
  Utilisation utilisation{};
  const char* utilisation_problem = call("nvmlDeviceGetUtilizationRates", device_, &utilisation);
  Memory memory{};
  const char* memory_problem = call("nvmlDeviceGetMemoryInfo", device_, &memory);
  return {.load_percent = reading(utilisation_problem, utilisation.gpu),
          .temperature_celsius = count(1, "nvmlDeviceGetTemperature", kCoreSensor),
          .clock_mhz = count(1, "nvmlDeviceGetClockInfo", kGraphicsClock),
          .memory_used_gib = reading(memory_problem, static_cast<double>(memory.used) * 0x1p-30),
          .memory_total_gib = reading(memory_problem, static_cast<double>(memory.total) * 0x1p-30),
          .power_watts = count(1e-3, "nvmlDeviceGetPowerUsage")};
}

std::string Nvml::device_name() const {
  std::array<char, kTextBytes> text{};
  call("nvmlDeviceGetName", device_, text.data(), kTextBytes);
  return text.data();
}

std::string Nvml::driver_version() const {
  std::array<char, kTextBytes> text{};
  call("nvmlSystemGetDriverVersion", text.data(), kTextBytes);
  return text.data();
}

}  // namespace mullion
