#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include "telemetry/frame_record.h"

namespace mullion {

/// The latest frames, in a fixed amount of memory. Thread-safe.
class FrameHistory {
 public:
  static constexpr std::size_t kCapacity = 65536;

  /// Since the start.
  struct Totals {
    std::int64_t missed = 0;
    std::int64_t dropped = 0;
    std::array<std::int64_t, kLateNames.size()> late{};  // frames, by Late
    std::array<FrameRecord, 12> last_late{};  // the newest first; unused ones are not late
  };

  void add(const FrameRecord& record) {
    const std::scoped_lock lock(mutex_);
    ring_[added_++ % kCapacity] = record;
    totals_.missed += record.missed;
    totals_.dropped += record.dropped;
    ++totals_.late.at(static_cast<std::size_t>(record.late));
    if (record.late == Late::kNothing) return;
    std::ranges::rotate(totals_.last_late, totals_.last_late.end() - 1);
    totals_.last_late.front() = record;
  }

  [[nodiscard]] Totals totals() const {
    const std::scoped_lock lock(mutex_);
    return totals_;
  }

  /// Adds to `records` the latest `most` of those from frame `first` on, oldest first.
  void append_since(std::int64_t first, std::size_t most, std::vector<FrameRecord>& records) const {
    records.reserve(records.size() + most);  // before the lock, which the output thread also takes
    const std::scoped_lock lock(mutex_);
    const std::size_t oldest = added_ - std::min({most, added_, kCapacity});
    for (std::size_t i = std::max(oldest, static_cast<std::size_t>(first)); i < added_; ++i) {
      records.push_back(ring_[i % kCapacity]);
    }
  }

  [[nodiscard]] std::vector<FrameRecord> latest(std::size_t most = kCapacity) const {
    std::vector<FrameRecord> records;
    append_since(0, most, records);
    return records;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<FrameRecord> ring_ = std::vector<FrameRecord>(kCapacity);
  std::size_t added_ = 0;
  Totals totals_;
};

}  // namespace mullion
