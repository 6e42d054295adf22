// NVIDIA's management library, loaded at run time since it comes with the driver.
#pragma once

#include <memory>
#include <string>

#include "telemetry/frame_record.h"

namespace mullion {

/// A measured value, or the reason that there is none.
struct Reading {
  float value = kNotMeasured;
  const char* problem = "not measured yet";  // null where there is a value; never freed
};

struct GpuReadings {
  Reading load_percent;  // the share of time that any kernel ran, for the whole card
  Reading temperature_celsius;
  Reading clock_mhz;
  Reading memory_used_gib;
  Reading memory_total_gib;
  Reading power_watts;
};

class Nvml {
 public:
  /// The card at `pci_bus_id`, or the first where that is empty. Without the library or the card,
  /// every reading gives the reason.
  explicit Nvml(const std::string& pci_bus_id);
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  /// Can take milliseconds.
  [[nodiscard]] GpuReadings read() const;
  /// Empty where unknown.
  [[nodiscard]] std::string device_name() const;
  [[nodiscard]] std::string driver_version() const;

 private:
  /// Returns null, or what went wrong.
  template <typename... Args>
  const char* call(const char* function, Args... args) const;

  void* library_;
  void* device_ = nullptr;
  const char* problem_ = nullptr;
  bool is_initialised_ = false;
};

}  // namespace mullion
