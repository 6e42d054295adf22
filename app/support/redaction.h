// Removes secrets from URLs. A password or a stream key can be in the user information, the path or
// the query, so only the scheme, the host and the port remain: rtmp://example.org:1935/...
#pragma once

#include <string>
#include <string_view>

namespace mullion {

/// For one value, in which a URL runs to the end whatever characters it holds.
[[nodiscard]] std::string redact_value(std::string_view value);

/// For a message, in which a URL ends at white space or at its closing quote. Idempotent.
[[nodiscard]] std::string redact_message(std::string_view original);

/// Makes redact_message() treat any URL in `value` as redact_value() does. Call it before other
/// threads start.
void register_sensitive_value(std::string_view value);

}  // namespace mullion
