// A line of text near the start of a generated file, which shows that Mullion wrote the file and
// that no one has edited it since. Only such a file may be replaced or deleted without
// confirmation.
#pragma once

#include <string>
#include <string_view>

#include "support/files.h"

namespace mullion {

/// For messages about a file that is not replaceable.
inline constexpr std::string_view kForeignFileReason =
    "Mullion did not write it or it has been edited since";

/// `payload` is the rest of the file. Up to 8 bytes of syntax may lie between the two, and the
/// signature must end within the file's first 256 bytes.
[[nodiscard]] std::string make_signature(std::string_view payload);

/// Prepends the signature as a comment that starts with '#'.
[[nodiscard]] std::string sign_text(std::string_view text);

/// Whether the path is free, or holds an empty file or a file with a valid signature.
/// `unsigned_prefix`, unless empty, starts the files of this kind that version 0.1.0 wrote.
[[nodiscard]] bool is_replaceable(const Path& path, std::string_view unsigned_prefix = {});

/// Throws Error unless is_replaceable().
void check_replaceable(const Path& path, std::string_view unsigned_prefix = {});

}  // namespace mullion
