// What this folder's files share of toml++, whose header is too heavy to expose.
#pragma once

#include <toml++/toml.h>

#include "wall/parameters.h"

namespace mullion {

/// Nothing for a table, a date, or an array of anything but numbers alone or strings alone.
[[nodiscard]] std::optional<Value> value_of(const toml::node& node);

/// Ignores letter case. `key` must be in lower case.
[[nodiscard]] const toml::node* find_node(const toml::table& table, std::string_view key);

}  // namespace mullion
