#pragma once

#include <cstdint>
#include <string>

namespace mullion {

/// Where video comes from.
struct Location {
  enum class Kind : std::uint8_t {
    kFile,
    kSequence,  // numbered images, such as shot_%04d.png
    kPipe,      // "-" for standard input, or a named pipe
    kUrl,
  };

  /// From what a user wrote.
  [[nodiscard]] static Location of(const std::string& text);
  [[nodiscard]] bool is_live() const { return kind >= Kind::kPipe; }
  /// With any URL redacted, so that it is safe to show and to log.
  [[nodiscard]] std::string shown() const;

  Kind kind = Kind::kFile;
  std::string text;
};

}  // namespace mullion
