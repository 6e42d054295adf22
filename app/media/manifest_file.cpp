#include "media/manifest_file.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/mem.h>
}

#include <algorithm>
#include <memory>
#include <set>

#include "media/playlist.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr std::size_t kProbeBytes = 4096;
constexpr std::size_t kMaxManifestBytes = 64 * kMebibyte;

using LineMapper = std::string (*)(std::string_view line, const ReferenceMapper& mapper);

/// A reference is a line that is no tag, or the URI attribute of a tag such as EXT-X-MAP.
std::string map_hls_line(std::string_view line, const ReferenceMapper& mapper) {
  constexpr std::string_view kAttribute = "URI=\"";
  if (!line.starts_with('#')) return mapper(line);
  const std::size_t attribute = line.find(kAttribute);
  if (!line.starts_with("#EXT") || attribute == std::string_view::npos) return std::string(line);
  const std::size_t begin = attribute + kAttribute.size();
  const std::size_t end = std::min(line.find('"', begin), line.size());
  return fmt::format("{}{}{}", line.substr(0, begin), mapper(line.substr(begin, end - begin)),
                     line.substr(end));
}

/// FFmpeg accepts only portable characters in these paths, so the result needs no quotes.
std::string map_concat_line(std::string_view line, const ReferenceMapper& mapper) {
  if (!line.starts_with("file ") && !line.starts_with("file\t")) return std::string(line);
  const std::string argument(line.substr(5));
  const char* cursor = argument.c_str();
  const std::unique_ptr<char, decltype(&av_free)> path(av_get_token(&cursor, " \t"), av_free);
  return "file " + mapper(path.get());
}

/// Null where the file is no manifest. Like FFmpeg, it probes the contents.
LineMapper find_line_mapper(const Path& file) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(file, absent)) return nullptr;
  const std::string bytes = read_file_header(file, kProbeBytes);
  if (bytes.starts_with("#EXTM3U")) return map_hls_line;
  if (bytes.starts_with("ffconcat version")) return map_concat_line;
  if (trimmed(without_byte_order_mark(bytes)).starts_with('<') &&
      (bytes.contains("<MPD") || bytes.contains("CompositionPlaylist"))) {
    throw Error("{}: the files of a DASH or IMF manifest cannot be listed; remux it into one file",
                file.string());
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> map_references(const Path& file, const ReferenceMapper& mapper) {
  const LineMapper map_line = find_line_mapper(file);
  if (map_line == nullptr) return std::nullopt;
  const auto map_local_reference = [&](const Path& reference) {
    std::string_view path = reference.native();
    if (path.starts_with("file:")) path.remove_prefix(5);
    if (path.contains("://"))
      throw Error("{} refers to {}, which is not a file", file.string(), path);
    return mapper(file.parent_path() / path);
  };
  const std::string text = read_text_file(file, kMaxManifestBytes);
  const char line_end = line_end_of(text);
  std::string mapped;
  for (std::string_view remaining = text; !remaining.empty(); mapped += '\n') {
    const std::string_view line = trimmed(take_line(remaining, line_end));
    if (!line.empty()) mapped += map_line(line, map_local_reference);
  }
  return mapped;
}

std::vector<Path> list_dependencies(const Path& entry) {
  std::vector<Path> files = files_behind(entry);
  std::set<Path> visited;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Path file = files[index];  // a copy, since `files` grows
    try {
      static_cast<void>(map_references(file, [&](const Path& referenced) {
        if (visited.insert(weakly_canonical(referenced)).second)
          std::ranges::copy(files_behind(referenced), std::back_inserter(files));
        return "";
      }));
    } catch (const std::runtime_error&) {
      continue;  // the demuxer reports a broken manifest
    }
  }
  return files;
}

}  // namespace mullion
