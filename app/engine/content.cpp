#include "engine/content.h"

#include "media/video/location.h"
#include "support/error.h"

namespace mullion {
namespace {

constexpr std::string_view kPatternPrefix = "pattern:";

}  // namespace

Content Content::parse(const std::vector<std::string>& arguments) {
  Content content;
  for (const std::string& argument : arguments) {
    const Location location = Location::of(argument);
    if (argument.starts_with(kPatternPrefix)) {
      content.pattern = &find_pattern(argument.substr(kPatternPrefix.size()));
    } else if (location.is_live()) {
      content.stream = argument;
    } else {
      if (argument.empty()) throw Error("the content's name is empty");
      content.paths.push_back(std::filesystem::absolute(argument).lexically_normal());
      continue;
    }
    if (arguments.size() > 1)
      throw Error("{} cannot be combined with other content", location.shown());
  }
  return content;
}

Content Content::of(const Wall& wall) {
  return {.paths = {wall.playlist.begin(), wall.playlist.end()}};
}

std::string Content::label() const {
  if (is_pattern()) return std::string(pattern->label);
  if (paths.empty()) return arguments();
  const std::string name = last_name_in(paths.front());
  return paths.size() == 1 ? name : fmt::format("{} and {} more", name, paths.size() - 1);
}

std::string Content::arguments() const {
  if (is_pattern()) return fmt::format("{}{}", kPatternPrefix, pattern->name);
  if (paths.empty()) return Location::of(stream).shown();
  std::string lines;
  for (const Path& path : paths) lines.append(redact_value(path.native())).push_back('\n');
  lines.pop_back();
  return lines;
}

std::vector<std::string> show_arguments(const Path& wall_file,
                                        const std::optional<Content>& content,
                                        std::vector<std::string> options) {
  options.insert(options.begin(), {"--show", "--wall", std::filesystem::absolute(wall_file)});
  if (!content) return options;
  if (content->stream == "-") throw Error("standard input cannot be played at login");
  if (content->is_pattern()) options.push_back(content->arguments());
  if (!content->stream.empty()) {
    const bool is_pipe = Location::of(content->stream).kind == Location::Kind::kPipe;
    options.push_back(is_pipe ? std::filesystem::absolute(content->stream).string()
                              : content->stream);
  }
  options.insert(options.end(), content->paths.begin(), content->paths.end());
  return options;
}

}  // namespace mullion
