// The files that a wall names. In memory their paths are absolute, and in its file relative.
#pragma once

#include <functional>
#include <set>

#include "support/files.h"
#include "wall/commands.h"

namespace mullion {

using PathVisitor = std::function<void(std::string& path)>;

/// Visits every path, those in presets too, and may change it.
void for_each_path(Wall& wall, const PathVisitor& visit);
void for_each_path(Assignment& assignment, const PathVisitor& visit);
[[nodiscard]] std::set<std::string> paths_in(Wall wall);

/// Absolute, and where any links lead. For a wall with no file yet, that is the working folder.
[[nodiscard]] Path folder_of(const Path& wall_file);
/// The same for every way of naming one file.
[[nodiscard]] std::string identity_of(const Path& file);
[[nodiscard]] std::string resolved(const std::string& path, const Path& folder);
[[nodiscard]] Wall resolved(Wall wall, const Path& folder);
/// Relative where it is in or near the folder, so that the two can move together.
[[nodiscard]] std::string as_written(const Path& path, const Path& folder);
[[nodiscard]] Wall as_written(Wall wall, const Path& folder);

/// Throws Error where writing to `path` would destroy a file that the wall reads.
void check_not_in_use(const Wall& wall, const Path& path);

}  // namespace mullion
