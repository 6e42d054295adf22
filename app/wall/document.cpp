#include "wall/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"
#include "wall/merge.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxUndoSteps = 1000;

Wall read_wall(const std::string& text, const Path& file, const Path& directory) {
  return resolved(parse_wall(text, file.string()), directory);
}

/// The ways in which a wall file writes each absolute path, in the order of for_each_path().
using PathSpellings = std::map<std::string, std::deque<std::string>>;

PathSpellings read_spellings(const std::string& file_text, const Path& directory) {
  PathSpellings spellings;
  if (file_text.empty()) return spellings;
  Wall written = parse_wall(file_text, "");
  for_each_path(written, [&](std::string& spelling) {
    spellings[resolved(spelling, directory)].push_back(spelling);
  });
  return spellings;
}

/// Returns the wall with its paths as a file in `directory` writes them.
Wall apply_spellings(Wall wall, PathSpellings spellings, const Path& directory) {
  for_each_path(wall, [&](std::string& path) {
    const auto known = spellings.find(path);
    path = known != spellings.end() ? known->second.front() : as_written(path, directory);
    if (known != spellings.end() && known->second.size() > 1) known->second.pop_front();
  });
  return wall;
}

}  // namespace

Document::Document(Wall wall) : wall_(std::move(wall)), saved_(wall_) {}

Document Document::open(const Path& path) {
  const FileStamp before_reading = stamp_of(path);
  Document document = open_as(read_text_file(path, kMaxWallFileBytes), path);
  document.read_stamp_ = before_reading;
  return document;
}

Document Document::open_as(std::string text, const Path& path, std::string problem) {
  Document document(Wall{});
  document.path_ = path;
  document.set_real_path(path);
  document.saved_ = document.wall_ = read_wall(text, path, document.get_directory());
  document.file_text_ = std::move(text);
  document.read_stamp_ = stamp_of(path);
  document.file_problem_ = std::move(problem);
  return document;
}

Path Document::get_directory() const {
  return path_.empty() ? folder_of(path_) : real_path_.parent_path();
}

void Document::set_real_path(const Path& path) {
  real_path_ = identity_of(path);
  directory_inode_ = stamp_of(real_path_.parent_path()).front();
}

/// Moves every relative path, those in the undo history too, to the directory that `path` leads to.
void Document::rebase_paths(const Path& path) {
  const Path old_directory = get_directory();
  set_real_path(path);
  const Path directory = get_directory();
  if (directory == old_directory) return;
  const PathSpellings spellings = read_spellings(file_text_, old_directory);
  const auto rebase_wall = [&](Wall& wall) {
    wall = resolved(apply_spellings(std::move(wall), spellings, old_directory), directory);
  };
  rebase_wall(wall_);
  rebase_wall(saved_);
  std::ranges::for_each(past_, rebase_wall);
  std::ranges::for_each(future_, rebase_wall);
}

std::string Document::text_for(const Path& path) const {
  const Path directory = folder_of(path);
  return format_wall(apply_spellings(wall_, read_spellings(file_text_, directory), directory),
                     file_text_);
}

void Document::adjust(const Command& command) {
  saved_ = wall_ = resolved(applied(wall_, command), std::filesystem::current_path());
}

void Document::edit(const Command& command) {
  replace(applied(wall_, command));
}

void Document::replace(Wall wall) {
  Wall edited = resolved(applied(std::move(wall), {}), std::filesystem::current_path());
  if (edited == wall_) return;
  if (!std::exchange(step_is_open_, true)) past_.push_back(wall_);
  if (past_.size() > kMaxUndoSteps) past_.pop_front();
  future_.clear();
  gesture_.clear();
  override_note_.clear();
  wall_ = std::move(edited);
}

void Document::replace_apart(Wall wall, const std::string& gesture) {
  if (wall == wall_) return;
  step_is_open_ = !gesture.empty() && gesture == gesture_;
  replace(std::move(wall));
  end_step();
  gesture_ = gesture;
}

void Document::restore(const Wall& base, const Wall& edited) {
  Merged merged = merge(base, edited, wall_);
  if (!merged.overridden.empty()) replace_apart(edited);  // for Undo to find
  adopt(std::move(merged), edited);
}

void Document::adopt(Merged merged, const Wall& ours) {
  if (!merged.overridden.empty()) overridden_.push_back(ours);
  replace_apart(std::move(merged.wall));
  if (merged.overridden.empty()) return;
  override_note_ =
      fmt::format("newer values have replaced the unsaved ones for {}; Undo brings those back",
                  shortened(fmt::format("{}", fmt::join(merged.overridden, ", "))));
  log::warning("{}", override_note_);
}

void Document::travel(std::deque<Wall>& from, std::deque<Wall>& to) {
  end_step();
  gesture_.clear();
  override_note_.clear();
  if (from.empty()) return;
  to.push_back(std::exchange(wall_, std::move(from.back())));
  from.pop_back();
}

void Document::take_in(const std::string& on_disk) {
  const Wall base = read_wall(file_text_, path_, get_directory());
  const Wall theirs = read_wall(on_disk, path_, get_directory());
  adopt(merge(base, wall_, theirs), wall_);
  saved_ = merge(base, saved_, theirs).wall;
  saved_.presets = theirs.presets;  // where they have followed a new name, that has to be saved
  file_text_ = on_disk;
}

void Document::follow_file() try {
  if (path_.empty()) return;
  if (is_present(path_)) rebase_paths(path_);
  const FileStamp stamp = stamp_of(path_);
  if (std::exchange(seen_stamp_, stamp) != stamp || std::exchange(read_stamp_, stamp) == stamp)
    return;
  const std::string on_disk = read_text_file(path_, kMaxWallFileBytes);
  file_problem_.clear();
  if (on_disk == file_text_) return;
  take_in(on_disk);
  log::info("Reloaded {}", path_.string());
} catch (const Error& error) {
  file_problem_ = error.what();
  throw;
}

void Document::save_as(const Path& path) {
  const AtomicFileWriter writer(path);  // first, so that no other process saves after the read
  if (is_present(path_)) {
    rebase_paths(path_);
  } else if (!path_.empty() && stamp_of(folder_of(path)).front() == directory_inode_) {
    rebase_paths(path);  // the wall's own directory, under a new name
  }
  const std::string previous = is_present(path) ? read_file(path, kMaxWallFileBytes) : "";
  try {
    if (previous != file_text_ && is_same_file(path, path_)) take_in(previous);
  } catch (const Error& error) {
    throw Error(
        "{} was changed by another program, and this save cannot join that ({}); mend the "
        "file, or save under another name",
        path_.string(), error.what());
  }
  std::string text = text_for(path);
  if (text.size() > kMaxWallFileBytes)
    throw Error("a wall file has at most {} MiB; delete some presets",
                kMaxWallFileBytes / kMebibyte);
  // Saving twice must not push the previous version out.
  if (previous.empty()) {
    writer.write(text);
  } else if (previous != text) {
    writer.write_with_backup(text, previous);
  } else {
    writer.restrict_backup_mode();
  }
  set_real_path(path);
  path_ = path;
  file_text_ = std::move(text);
  saved_ = wall_;
}

}  // namespace mullion
