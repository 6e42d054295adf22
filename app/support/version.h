#pragma once

#include <string_view>

namespace mullion {

[[nodiscard]] std::string_view version();

}  // namespace mullion
