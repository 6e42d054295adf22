#include "wall/paths.h"

#include <algorithm>

#include "support/error.h"

namespace mullion {

void for_each_path(Wall& wall, const PathVisitor& visit) {
  std::ranges::for_each(wall.playlist, visit);
  for (Screen& screen : wall.screens) {
    for (std::string* path :
         {&screen.mask, &screen.lut, &screen.profile, &screen.uniformity, &screen.measurements}) {
      if (!path->empty()) visit(*path);
    }
  }
  for (auto& [name, command] : wall.presets) {
    for (Assignment& assignment : command) for_each_path(assignment, visit);
  }
}

void for_each_path(Assignment& assignment, const PathVisitor& visit) {
  auto* paths = std::get_if<Texts>(&assignment.value);
  auto* path = std::get_if<std::string>(&assignment.value);
  // The type first: stored presets hold thousands of numbers, and the lookup is slow.
  if ((paths == nullptr && path == nullptr) ||
      !parameter_of(assignment.target, assignment.key).names_files())
    return;
  if (paths != nullptr) std::ranges::for_each(*paths, visit);
  if (path != nullptr && !path->empty()) visit(*path);
}

std::set<std::string> paths_in(Wall wall) {
  std::set<std::string> paths;
  for_each_path(wall, [&paths](const std::string& path) { paths.insert(path); });
  return paths;
}

Path folder_of(const Path& wall_file) {
  return wall_file.empty() ? std::filesystem::current_path()
                           : Path(identity_of(wall_file)).parent_path();
}

std::string identity_of(const Path& file) {
  std::error_code unknown;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file), unknown);
}

std::string resolved(const std::string& path, const Path& folder) {
  return (folder / path).lexically_normal().string();
}

Wall resolved(Wall wall, const Path& folder) {
  for_each_path(wall, [&](std::string& path) { path = resolved(path, folder); });
  return wall;
}

std::string as_written(const Path& path, const Path& folder) {
  const std::string relative = path.lexically_relative(folder.lexically_normal()).string();
  return relative.empty() || relative.starts_with("../../") ? path.string() : relative;
}

Wall as_written(Wall wall, const Path& folder) {
  for_each_path(wall, [&](std::string& path) { path = as_written(path, folder); });
  return wall;
}

void check_not_in_use(const Wall& wall, const Path& path) {
  for (const std::string& used : paths_in(wall)) {
    if (is_same_file(used, path))
      throw Error("{} is one of the wall's own files; write somewhere else", path.string());
  }
}

}  // namespace mullion
