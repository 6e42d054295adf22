// The parsers behind readings.h. Each throws Error, naming `file`.
#pragma once

#include "colour/readings.h"

namespace mullion {

/// Codes are as the file has them, on whatever scale.
[[nodiscard]] Readings parse_cgats(std::string_view text, std::string_view file);
[[nodiscard]] Readings parse_readings_table(std::string_view text, std::string_view file);
[[nodiscard]] Readings parse_profile(std::string_view bytes, std::string_view file);

}  // namespace mullion
