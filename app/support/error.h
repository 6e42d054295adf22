// Expected failures: bad input, a missing file, a full disk. Broken contracts are std::logic_error.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "support/redaction.h"

namespace mullion {

/// Its message is for the user, and names the cause. URLs in it are redacted.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(redact_message(fmt::format(format, std::forward<Args>(args)...))) {}
};

/// A fault in the command line itself.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace mullion
