// What a bake has read from files, so that the next reads only those that have changed.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "support/files.h"

namespace mullion {

class FileCache {
 public:
  /// `earlier` may be null, and must otherwise last until the last get().
  explicit FileCache(const FileCache* earlier) : earlier_(earlier) {}

  /// What `load` makes of the file; `purpose` tells apart the things made of one file. Where a file
  /// that was read before has become unreadable, that is logged and the old contents stay, since it
  /// may be half written. Otherwise the Error passes.
  template <typename Load>
  [[nodiscard]] auto get(const std::string& path, const std::string& purpose, Load load) {
    using Made = const decltype(load());
    return std::static_pointer_cast<Made>(
        find_or_load({path, purpose}, [&] { return std::make_shared<Made>(load()); }));
  }

  [[nodiscard]] bool is_stale() const;

 private:
  using Key = std::pair<std::string, std::string>;

  struct Entry {
    FileStamp stamp;
    std::shared_ptr<const void> contents;
  };

  std::shared_ptr<const void> find_or_load(
      const Key& key, const std::function<std::shared_ptr<const void>()>& load);

  const FileCache* earlier_;
  std::map<Key, Entry> entries_;
};

}  // namespace mullion
