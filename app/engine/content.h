#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/patterns.h"
#include "support/files.h"

namespace mullion {

/// What to play: files and folders, a live stream, or else a pattern.
struct Content {
  std::vector<Path> paths;  // absolute
  std::string stream;
  const Pattern* pattern = &patterns().front();

  /// From what a user typed: "-", a URL or a named pipe is live, and a pattern is pattern:NAME.
  /// There must be at least one. Throws Error.
  [[nodiscard]] static Content parse(const std::vector<std::string>& arguments);
  /// Its playlist, or with none, the demo.
  [[nodiscard]] static Content of(const Wall& wall);

  [[nodiscard]] bool is_pattern() const { return paths.empty() && stream.empty(); }
  /// A few words for the panel.
  [[nodiscard]] std::string label() const;
  /// As on the command line, one a line, but with URLs redacted.
  [[nodiscard]] std::string arguments() const;

  bool operator==(const Content&) const = default;
};

/// The command line of a show, which works from any folder. Throws Error for standard input.
[[nodiscard]] std::vector<std::string> show_arguments(const Path& wall_file,
                                                      const std::optional<Content>& content,
                                                      std::vector<std::string> options);

}  // namespace mullion
