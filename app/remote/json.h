// Parameters' values as JSON, and the errors that a remote call can end in.
#pragma once

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "wall/parameters.h"

namespace mullion::remote {

using Json = nlohmann::ordered_json;

/// HTTP's numbers.
enum class Status : std::uint16_t {
  kOk = 200,
  kBadRequest = 400,
  kUnauthorised = 401,
  kForbidden = 403,
  kNotFound = 404,
  kWrongMethod = 405,
  kConflict = 409,
  kTooLarge = 413,
  kTooMany = 429,
  kFailed = 500,
};

/// Any other Error counts as a bad request.
class Refusal : public Error {
 public:
  template <typename... Args>
  Refusal(Status why, fmt::format_string<Args...> format, Args&&... args)
      : Error(format, std::forward<Args>(args)...), status(why) {}

  Status status;
};

/// Throws Error.
[[nodiscard]] Json parse_json(std::string_view text);
/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
[[nodiscard]] std::string to_text(const Json& json);

[[nodiscard]] Json to_json(const Value& value);
/// Checked. Null is the default. A flag also takes 0 or 1, which is all that many OSC senders have.
/// Throws Error.
[[nodiscard]] Value value_for(const Parameter& parameter, const Json& json);
[[nodiscard]] std::optional<bool> flag_of(const Json& json);

/// The parameter table.
[[nodiscard]] Json describe_parameters();

}  // namespace mullion::remote
