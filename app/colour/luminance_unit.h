// The unit of luminance that a piece of text states, such as "(nits, full field)".
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace mullion {

struct LuminanceUnit {
  enum class Kind : std::uint8_t {
    kUnstated,
    kAbsolute,
    kRelative,  // proportional to luminance by an unknown factor, like lux or percent
    kUnknown,   // the text may state a unit, but not exactly one that is known
  };

  Kind kind = Kind::kUnstated;
  double scale = 1;  // to cd/m²

  bool operator==(const LuminanceUnit&) const = default;
};

/// For the part of a heading after the column's name, or a cell that holds a unit.
[[nodiscard]] LuminanceUnit parse_luminance_unit(std::string_view text);

/// Returns the value of a line such as "Units: fL", or nothing for any other line.
[[nodiscard]] std::optional<std::string_view> find_unit_declaration(std::string_view text);

/// Whether free text, such as a title line, names a unit of luminance other than cd/m².
[[nodiscard]] bool mentions_other_luminance_unit(std::string_view text);

}  // namespace mullion
