#include "colour/luminance_unit.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <string>
#include <vector>

#include "support/text.h"

namespace mullion {
namespace {

using Kind = LuminanceUnit::Kind;

constexpr LuminanceUnit kCandelasPerSquareMeter{Kind::kAbsolute, 1};
constexpr LuminanceUnit kCandelasPerSquareFoot{Kind::kAbsolute, 10.763910};
constexpr LuminanceUnit kFootLamberts{Kind::kAbsolute, 3.426259};

struct UnitSpelling {
  std::string_view words;  // in lower case, joined, and without a final 2 or plural s
  LuminanceUnit unit;
};

// clang-format off
constexpr auto kSpellings = std::to_array<UnitSpelling>({
    {"cdm", kCandelasPerSquareMeter}, {"cdsqm", kCandelasPerSquareMeter},
    {"cdperm", kCandelasPerSquareMeter}, {"candelam", kCandelasPerSquareMeter},
    {"candelasm", kCandelasPerSquareMeter}, {"candelapersquaremetre", kCandelasPerSquareMeter},
    {"candelapersquaremeter", kCandelasPerSquareMeter},
    {"nit", kCandelasPerSquareMeter}, {"nt", kCandelasPerSquareMeter},
    {"mcdm", {Kind::kAbsolute, 1e-3}}, {"kcdm", {Kind::kAbsolute, 1e3}},
    {"cdft", kCandelasPerSquareFoot}, {"cdsqft", kCandelasPerSquareFoot},
    {"fl", kFootLamberts}, {"ftl", kFootLamberts}, {"ftlambert", kFootLamberts},
    {"footlambert", kFootLamberts},
    {"%", {Kind::kRelative}}, {"percent", {Kind::kRelative}}, {"rel", {Kind::kRelative}},
    {"relative", {Kind::kRelative}}, {"norm", {Kind::kRelative}},
    {"normalised", {Kind::kRelative}}, {"normalized", {Kind::kRelative}},
    {"lux", {Kind::kRelative}}, {"lx", {Kind::kRelative}}, {"fc", {Kind::kRelative}}});
/// Tokens that are common in headings, and are not units.
constexpr auto kIgnoredTokens = std::to_array<std::string_view>({
    "cie", "1931", "cie1931", "2", "10", "deg", "d50", "d65", "measured", "raw", "corrected", "mean",
    "average", "avg", "abs", "absolute", "luminance", "x", "y", "z", "n", "a", "na", "none"});
// clang-format on

constexpr std::size_t kMaxWordsInUnit = 4;

bool is_number(std::string_view token) {
  return !token.empty() && token.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Returns runs of letters and digits in lower case, and each percent sign that follows no number.
std::vector<std::string> split_words(std::string_view text) {
  // The bytes of ², °, ·, ⁻, × and the no-break space, in UTF-8 and in Latin-1.
  constexpr std::string_view kSymbolBytes = "\xc2\xb2\xb0\xb7\xe2\x81\xbb\xc3\x97\xa0";
  std::vector<std::string> words(1);
  for (const char character : ascii_lower(text)) {
    const auto byte = static_cast<unsigned char>(character);
    const bool is_word_character =
        byte < 0x80 ? std::isalnum(byte) != 0 : !kSymbolBytes.contains(character);
    if (is_word_character || (character == '%' && is_number(words.back()))) {
      words.back() += character;
    } else {
      if (character == '%') words.emplace_back("%");
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

/// The unit that the first words spell, or null.
const LuminanceUnit* match_unit(std::span<const std::string> words) {
  std::string joined;
  for (const std::string& word : words.first(std::min(words.size(), kMaxWordsInUnit))) {
    joined += word;
    std::string_view stem = joined;
    if (stem.ends_with('2') || stem.ends_with('s')) stem.remove_suffix(1);
    const auto* found = std::ranges::find(kSpellings, stem, &UnitSpelling::words);
    if (found != kSpellings.end()) return &found->unit;
  }
  return nullptr;
}

/// Whether the word at `index` rescales a unit, as in "0.01 cd/m²", "k nits", "nits x100" or "log".
bool changes_scale(std::span<const std::string> words, std::size_t index) {
  std::string_view word = words[index];
  if (word.starts_with("log") || word == "k" || word == "kilo" || word == "milli") return true;
  if (word.starts_with('x')) word.remove_prefix(1);
  if (!is_number(word) || word == "1931") return false;
  return word.starts_with("100") || match_unit(words.subspan(index + 1)) != nullptr;
}

}  // namespace

LuminanceUnit parse_luminance_unit(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  LuminanceUnit parsed_unit;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const LuminanceUnit* unit = match_unit(std::span(words).subspan(index));
    if (changes_scale(words, index) ||
        (unit != nullptr && parsed_unit.kind != Kind::kUnstated && *unit != parsed_unit))
      return {Kind::kUnknown};
    if (unit != nullptr) parsed_unit = *unit;
  }
  const bool has_only_ignored_tokens = std::ranges::all_of(
      words, [](const std::string& word) { return std::ranges::count(kIgnoredTokens, word) > 0; });
  return parsed_unit.kind == Kind::kUnstated && !has_only_ignored_tokens
             ? LuminanceUnit{Kind::kUnknown}
             : parsed_unit;
}

std::optional<std::string_view> find_unit_declaration(std::string_view text) {
  const std::string lower = ascii_lower(text);
  for (const std::string_view keyword : {"units", "unit"}) {
    const std::size_t begin = lower.find(keyword);
    if (begin == std::string::npos) continue;
    const std::size_t separator = lower.find_first_not_of(' ', begin + keyword.size());
    if (separator == std::string::npos || !std::string_view(":=,;\t").contains(lower[separator]))
      continue;
    const std::string_view value = text.substr(separator + 1);
    // In the singular, the word may refer to a device.
    if (keyword == "units" || parse_luminance_unit(value).kind != Kind::kUnknown) return value;
  }
  return std::nullopt;
}

bool mentions_other_luminance_unit(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const LuminanceUnit* unit = match_unit(std::span(words).subspan(index));
    if (unit == nullptr || *unit == kCandelasPerSquareMeter) continue;
    // Short tokens have other meanings, such as "front left" or the illuminance of the room.
    const bool is_unambiguous =
        words[index].size() > 3 ||
        (words[index] == "fl" ? text.contains("fL") : unit->kind == Kind::kAbsolute);
    if (is_unambiguous || (index > 0 && words[index - 1] == "in")) return true;
  }
  return false;
}

}  // namespace mullion
