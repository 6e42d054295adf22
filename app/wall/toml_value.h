// A parameter's value as TOML text.
#pragma once

#include "wall/parameters.h"

namespace mullion {

/// Numbers are in their shortest exact form, with a point in every locale.
[[nodiscard]] std::string to_toml(const Value& value);

/// Nothing where `text` is not one TOML value of a type that a parameter can have.
[[nodiscard]] std::optional<Value> from_toml(std::string_view text);

}  // namespace mullion
