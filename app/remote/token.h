// The secret that HTTP clients must show.
#pragma once

#include "support/files.h"

namespace mullion::remote {

/// Throws Error.
[[nodiscard]] std::string read_token(const Path& file);
/// Where there is no such file, it gets a random token that only its owner can read.
[[nodiscard]] std::string read_or_make_token(const Path& file);

/// It takes as long wherever they differ.
[[nodiscard]] bool is_same_secret(std::string_view shown, std::string_view token);

}  // namespace mullion::remote
