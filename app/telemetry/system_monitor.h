// The machine, and how busy it is.
#pragma once

#include <string>
#include <thread>

#include "support/shared.h"
#include "telemetry/nvml.h"

namespace mullion {

/// Whatever is unknown is empty.
struct Machine {
  std::string os;
  std::string cpu;
  std::string gpu;
  std::string ram_kib;
  std::string kernel;
  std::string driver;
  std::string cpu_governor;
};

struct SystemReadings {
  GpuReadings gpu;
  float cpu_percent = kNotMeasured;  // of all cores, by all programs
  float resident_gib = kNotMeasured;
};

/// Takes readings four times a second, on a thread of its own. Thread-safe.
class SystemMonitor {
 public:
  /// As for Nvml.
  explicit SystemMonitor(const std::string& pci_bus_id);

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] SystemReadings latest() const { return readings_.get(); }

 private:
  void run(const std::stop_token& stop);

  Nvml nvml_;
  Machine machine_;
  Shared<SystemReadings> readings_;
  std::jthread thread_;
};

}  // namespace mullion
