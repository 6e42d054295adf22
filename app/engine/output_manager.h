// Keeps screens on their monitors as those come and go. Main thread only.
#pragma once

#include "display/output_windows.h"

namespace mullion {

class OutputManager {
 public:
  /// `display` may be null, and must otherwise outlive this.
  OutputManager(Display* display, bool takes_focus, std::string node);

  /// Looks at the monitors twice a second. While outputs are shown, what is amiss with them is
  /// logged as it happens. Throws Error where a window cannot be opened.
  void update(const Wall& wall, bool shows_outputs, const Overlays& overlays);
  void close() { windows_.reset(); }

  [[nodiscard]] bool is_open() const { return windows_.has_value(); }
  [[nodiscard]] const std::vector<Monitor>& monitors() const { return monitors_; }
  /// One for each screen, as of the last update().
  [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }
  [[nodiscard]] double refresh_rate() const { return refresh_rate_; }
  [[nodiscard]] std::vector<KeyPress> take_keys() {
    return windows_ ? windows_->take_keys() : std::vector<KeyPress>();
  }

 private:
  void report_troubles(const Wall& wall);

  Display* display_;
  bool takes_focus_;
  std::string node_;
  std::vector<Monitor> monitors_;
  Instant monitors_checked_;
  std::vector<Binding> bindings_;
  std::vector<std::string> troubles_;
  double refresh_rate_ = kDefaultRefreshRate;
  std::optional<OutputWindows> windows_;
};

}  // namespace mullion
