// Small text helpers. All text is UTF-8, and nothing here depends on the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mullion {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string ascii_lower(std::string_view text);
[[nodiscard]] std::string_view without_byte_order_mark(std::string_view text);
/// A line feed, unless the text has only carriage returns.
[[nodiscard]] char line_end_of(std::string_view text);
/// Takes the first line, and its end, off `text`.
std::string_view take_line(std::string_view& text, char line_end);
/// Nothing where it is not UTF-8.
[[nodiscard]] std::optional<std::wstring> code_points_of(const std::string& text);
[[nodiscard]] inline bool is_utf8(const std::string& text) {
  return code_points_of(text).has_value();
}

/// With control characters as '?', so that a file's name cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// With an ellipsis in place of whatever is too long for a message. URLs are redacted first,
/// since a truncated password could pass for a host or a port.
[[nodiscard]] std::string shortened(std::string_view whole_text);
[[nodiscard]] std::string escape_html(std::string_view text);
/// Sixteen hexadecimal digits that stand for the text, and are the same in every version.
[[nodiscard]] std::string fingerprint(std::string_view text);

/// A finite number with a decimal point or a decimal comma, and nothing else but spaces.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The candidate that is the fewest edits from `word`. There must be at least one.
[[nodiscard]] std::string_view nearest(std::string_view word,
                                       std::span<const std::string_view> candidates);

}  // namespace mullion
