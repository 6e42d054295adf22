#include "render/file_cache.h"

#include <algorithm>

#include "support/error.h"
#include "support/log.h"

namespace mullion {

bool FileCache::is_stale() const {
  return std::ranges::any_of(entries_, [](const auto& entry) {
    return stamp_of(entry.first.first) != entry.second.stamp;
  });
}

std::shared_ptr<const void> FileCache::find_or_load(
    const Key& key, const std::function<std::shared_ptr<const void>()>& load) {
  if (entries_.contains(key)) return entries_.at(key).contents;
  const bool is_known = earlier_ != nullptr && earlier_->entries_.contains(key);
  Entry entry = is_known ? earlier_->entries_.at(key) : Entry{};
  const FileStamp now = stamp_of(key.first);
  try {
    if (std::exchange(entry.stamp, now) != now || !is_known) {
      entry.contents = load();
      if (is_known) log::info("Reloaded {}", key.first);
    }
  } catch (const Error& error) {
    if (!is_known) throw;
    log::error("{}; what it held before stays in use", error.what());
  }
  return (entries_[key] = entry).contents;
}

}  // namespace mullion
