#include "engine/output_manager.h"

#include <algorithm>

#include "support/log.h"

namespace mullion {

OutputManager::OutputManager(Display* display, bool takes_focus, std::string node)
    : display_(display), takes_focus_(takes_focus), node_(std::move(node)) {
  update({}, false, {});
}

void OutputManager::update(const Wall& wall, bool shows_outputs, const Overlays& overlays) {
  if (display_ == nullptr) return;
  if (Display::take_monitor_news() ||
      Clock::now() - monitors_checked_ > std::chrono::milliseconds(500)) {
    monitors_checked_ = Clock::now();
    monitors_ = Display::monitors();
  }
  bindings_ = bind_screens(wall, monitors_, screens_elsewhere(wall, node_));
  refresh_rate_ = monitors_.front().refresh_rate;
  if (!shows_outputs) {
    close();
    troubles_.clear();
    return;
  }
  if (!windows_) windows_.emplace(*display_, takes_focus_);
  windows_->update(wall, bindings_, overlays);
  refresh_rate_ = windows_->refresh_rate().value_or(refresh_rate_);
  report_troubles(wall);
}

void OutputManager::report_troubles(const Wall& wall) {
  std::vector<std::string> troubles{describe_mismatched_rates(bindings_)};
  for (std::size_t index = 0; index < bindings_.size(); ++index) {
    if (bindings_[index].state < Binding::State::kReplaced) continue;
    troubles.push_back(fmt::format("screen {} is {}", wall.screens[index].name,
                                   describe(bindings_[index], wall.screens[index])));
  }
  for (const std::string& trouble : troubles) {
    if (!trouble.empty() && std::ranges::count(troubles_, trouble) == 0)
      log::warning("{}", trouble);
  }
  troubles_ = std::move(troubles);
}

}  // namespace mullion
