#include "support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cwchar>
#include <numeric>
#include <utility>
#include <vector>

#include "support/redaction.h"

namespace mullion {
namespace {

/// Levenshtein's distance.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0U);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

char line_end_of(std::string_view text) {
  return !text.contains('\n') ? '\r' : '\n';
}

std::string_view take_line(std::string_view& text, char line_end) {
  const std::string_view line = text.substr(0, text.find(line_end));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<std::wstring> code_points_of(const std::string& text) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  const char* bytes = text.c_str();
  std::mbstate_t state{};
  std::wstring letters(text.size(), L'\0');
  const std::size_t count = std::mbsrtowcs(letters.data(), &bytes, letters.size(), &state);
  uselocale(previous);
  if (count == SIZE_MAX || (bytes != nullptr && *bytes != '\0')) return std::nullopt;
  letters.resize(count);
  // glibc takes sequences beyond Unicode's last code point, which TOML and JSON do not.
  if (std::ranges::any_of(letters, [](wchar_t letter) { return letter > 0x10ffff; }))
    return std::nullopt;
  return letters;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return shown;
}

std::string shortened(std::string_view whole_text) {
  constexpr std::size_t kMaxRedactedBytes = 4096;
  std::string text = redact_message(whole_text.substr(0, kMaxRedactedBytes));
  std::size_t end = 120;
  if (text.size() <= end) return text;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // not within a letter
  return text.substr(0, end) + "…";
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string with_point;
  if (text.contains(',')) {
    with_point = text;
    std::ranges::replace(with_point, ',', '.');
    text = with_point;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  return *std::ranges::min_element(candidates, {}, [word](std::string_view candidate) {
    return edits_between(word, candidate);
  });
}

}  // namespace mullion
