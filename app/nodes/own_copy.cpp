#include "nodes/own_copy.h"

namespace mullion::nodes {

void OwnCopy::Known::add(const std::string& path) {
  paths.insert(path);
  by_name.try_emplace(last_name_in(path), path);
}

OwnCopy::OwnCopy(const Document& document, const std::optional<Content>& given)
    : folder_(document.get_directory()), given_stream_(given ? given->stream : "") {
  if (given) {
    for (const Path& path : given->paths) given_.add(path);
  }
  for (const std::string& path : paths_in(document.saved_wall())) named_.add(path);
}

Path OwnCopy::path_for(const std::string& spelling) const {
  Path path = resolved(spelling, folder_);
  if (given_.paths.contains(path) || named_.paths.contains(path)) return path;
  const std::string name = last_name_in(path);
  if (given_.by_name.contains(name)) return given_.by_name.at(name);
  const Path relative = path.lexically_relative(folder_);
  const bool is_within = !relative.empty() && *relative.begin() != "..";
  if (is_within && is_present(path)) return path;
  if (named_.by_name.contains(name)) return named_.by_name.at(name);
  return is_within ? path : folder_ / name;
}

Blanks OwnCopy::blanks_for(const Manifest& ours, const Manifest& leaders) const {
  Blanks blanks;
  for (const auto& [key, file] : leaders) {
    if (ours.contains(key)) continue;
    const Path entry = path_for(key.substr(0, key.rfind('/')));
    blanks[entry.filename() == file.name ? entry : entry / file.name] = file.seconds;
  }
  return blanks;
}

Wall OwnCopy::wall_for(Wall leaders) const {
  for_each_path(leaders, [this](std::string& path) { path = path_for(path); });
  return leaders;
}

Content OwnCopy::content_for(const Content& leaders) const {
  if (leaders.is_pattern()) return leaders;
  Content content{.stream = leaders.paths.empty() ? given_stream_ : "",
                  .pattern = &find_pattern("black")};
  for (const Path& spelling : leaders.paths) content.paths.push_back(path_for(spelling));
  return content;
}

}  // namespace mullion::nodes
