// Files and folders, played in turn and round again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "media/programme.h"
#include "support/clock.h"
#include "support/shared.h"

namespace mullion {

// By a file's extension. Hidden files, such as the `._` ones from macOS, are neither.
[[nodiscard]] bool is_still(const Path& path);
[[nodiscard]] bool is_playable(const Path& path);

/// Whether `entry` is that file or its folder. It does not touch the disk.
[[nodiscard]] bool stands_for(const Path& entry, const Path& file);
/// A folder stands for what it holds that is playable, in natural order.
[[nodiscard]] std::vector<Path> list_files(std::span<const Path> entries);
/// The same for one entry, and a numbered sequence stands for its images.
[[nodiscard]] std::vector<Path> files_behind(const Path& entry);

/// A still, a video or a numbered sequence. Errors, here and from the clip, give only the cause.
[[nodiscard]] std::unique_ptr<Clip> open_file(const Path& path, const ClipOptions& options);

/// Files that other nodes play and this one lacks, with their seconds, or 0 for a still. Black
/// keeps their place.
using Blanks = std::map<Path, double>;

struct PlaylistSettings {
  std::vector<Path> entries;
  double still_seconds = 0;
  double sequence_rate = 0;
  Blanks blanks;

  bool operator==(const PlaylistSettings&) const = default;
};

/// Folders are listed anew for each item, so files may come and go. One that is missing or broken
/// is skipped, with one warning.
class Playlist final : public Programme {
 public:
  explicit Playlist(PlaylistSettings settings) : settings_(std::move(settings)) {}

  /// Counts from the next item on. Any thread.
  void change(PlaylistSettings settings) { settings_.set(std::move(settings)); }

  OpenItem open(const ItemRequest& request) override;
  /// The item that open() would try first, or null. It opens no file. Any thread.
  ///
  /// An item that has left the list gives way to what now follows the last one before it that is
  /// still there, or else to the first.
  [[nodiscard]] std::shared_ptr<const Item> find(const ItemRequest& request) const;
  [[nodiscard]] double still_seconds() const override { return settings_.get().still_seconds; }

 private:
  struct Failure {
    FileStamp stamp;
    Instant retry;
    std::string message;
  };

  [[nodiscard]] std::optional<OpenItem> try_open(Item item, const ItemRequest& request,
                                                 double sequence_rate);

  Shared<PlaylistSettings> settings_;
  std::shared_ptr<const std::vector<Path>> listed_;  // the last, for its items to share
  std::map<Path, Failure> failures_;
  FileStamp last_opened_{};
};

}  // namespace mullion
