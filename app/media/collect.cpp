#include "media/collect.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "media/manifest_file.h"
#include "media/playlist.h"
#include "media/video/location.h"
#include "support/atomic_file.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxManifestDepth = 8;

/// A listing silently omits what cannot be read, such as a link to a drive that is not mounted.
void check_listable(const Path& directory) {
  if (::access(directory.c_str(), R_OK | X_OK) != 0)
    throw Error("cannot read {}: {}", directory.string(), system_reason());
  for (const Path& path : fs::directory_iterator(directory)) {
    if (is_playable(path) && !is_present(path))
      throw Error("cannot read {}: it is a broken symbolic link", path.string());
  }
}

/// Removes all that it has created, unless commit_copies() succeeds.
class Collector {
 public:
  Collector(const Path& directory, std::stop_token stop) : stop_(std::move(stop)) {
    if (!is_present(directory)) make_directory(directory);
    directory_ = fs::canonical(directory);
  }
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector() {
    for (const Path& path : created_ | std::views::reverse) ::remove(path.c_str());
  }

  [[nodiscard]] const Path& get_directory() const { return directory_; }

  /// Letter case does not tell names apart, since the directory may be on a FAT file system.
  Path reserve_path(const Path& preferred) {
    for (int& number = last_numbers_[preferred];;) {
      Path candidate = numbered(preferred, ++number);
      if (reserved_.insert(ascii_lower(candidate.native())).second) return candidate;
    }
  }

  /// Copies a file, a directory or a sequence into `parent`, and returns the path of the copy. What
  /// is named twice is copied once. `depth` counts the manifests that lead to it.
  Path copy_entry(const Path& source, const Path& parent, int depth = 0) {
    const Path key = source.lexically_normal() / "";
    if (const auto known = copies_.find({key, parent}); known != copies_.end())
      return known->second;
    const bool is_sequence = Location::of(source).kind == Location::Kind::kSequence;
    const Path source_root = is_sequence ? source.parent_path() : source;
    const Path target = reserve_path(parent / last_name_in(source_root));
    if (is_sequence || is_folder(source)) {
      check_listable(source_root);
      make_directory(target);
      for (const Path& file : files_behind(source))
        copy_file(file, target / file.filename(), depth);
    } else {
      copy_file(source, target, depth);
    }
    return copies_[{key, parent}] = is_sequence ? target / source.filename() : target;
  }

  /// The new file is no more readable than `original`, where there is one.
  void write_file(const Path& path, std::string_view bytes, const Path& original) {
    std::error_code absent;
    const fs::perms mode = fs::status(original, absent).permissions() | fs::perms::owner_write;
    AtomicFileWriter(path, static_cast<unsigned>(mode) & 0666U).write(bytes);
    created_.push_back(path);
  }

  /// Waits for the copies to reach the drive, which may only now report that it is full.
  void commit_copies() {
    const FileHandle directory(::open(directory_.c_str(), O_RDONLY | O_CLOEXEC));
    if (::syncfs(directory.get()) != 0)
      throw Error("cannot write {}: {}", directory_.string(), system_reason());
    created_.clear();
  }

 private:
  void make_directory(const Path& path) {
    Path prefix;
    for (const Path& component : path) {
      prefix /= component;
      if (!is_present(prefix)) created_.push_back(prefix);
    }
    make_folder(path);
  }

  /// The files that a manifest refers to go into a directory beside its copy.
  void copy_file(const Path& source, const Path& target, int depth) {
    if (stop_.stop_requested()) throw Error("collecting was stopped");
    Path segment_directory;
    const auto manifest = map_references(source, [&](const Path& referenced) {
      if (depth == kMaxManifestDepth)
        throw Error("{}: manifests are nested more than {} levels deep", source.string(), depth);
      if (segment_directory.empty())
        make_directory(segment_directory = reserve_path(target.parent_path() / "segments"));
      return copy_entry(referenced, segment_directory, depth + 1)
          .lexically_relative(target.parent_path())
          .string();
    });
    if (manifest) {
      write_file(target, *manifest, source);
      return;
    }
    if (!is_present(target)) created_.push_back(target);  // a failure can leave part of it
    std::error_code error;
    fs::copy_file(source, target, error);
    if (error)
      throw Error("cannot copy {} to {}: {}", source.string(), target.string(), error.message());
  }

  Path directory_;
  std::stop_token stop_;
  std::vector<Path> created_;
  std::set<std::string> reserved_;
  std::map<Path, int> last_numbers_;
  std::map<std::pair<Path, Path>, Path> copies_;  // by source and parent
};

}  // namespace

Path collect(Document document, const Path& folder, const std::stop_token& stop) {
  std::error_code ignored;
  if (is_present(folder) && (!is_folder(folder) || !fs::is_empty(folder, ignored)))
    throw Error("cannot collect into {}: it must be a new or an empty folder", folder.string());
  check_parent_references(folder);
  Collector collector(folder, stop);
  const Path& directory = collector.get_directory();
  Path file = collector.reserve_path(
      directory / (document.path().empty() ? "wall.toml" : document.path().filename()));
  Wall wall = document.wall();
  for_each_path(wall, [&](std::string& path) { path = collector.copy_entry(path, directory); });
  document.replace(std::move(wall));
  collector.write_file(file, document.text_for(file), document.path());
  collector.commit_copies();
  return file;
}

}  // namespace mullion
