// Text files that FFmpeg plays by opening other files: local HLS playlists and ffconcat scripts.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "support/files.h"

namespace mullion {

/// Receives the path of a referenced file, and returns the relative path to write in its place.
using ReferenceMapper = std::function<std::string(const Path& referenced)>;

/// Returns the manifest's text with each reference mapped, or nothing where `file` is no manifest.
/// Throws Error for a reference that is a URL, and for a format whose references are not parsed.
[[nodiscard]] std::optional<std::string> map_references(const Path& file,
                                                        const ReferenceMapper& mapper);

/// Every file that playing `entry` reads, as far as they can be found.
[[nodiscard]] std::vector<Path> list_dependencies(const Path& entry);

}  // namespace mullion
