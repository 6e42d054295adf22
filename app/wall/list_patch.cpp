#include "wall/list_patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.h"

namespace mullion {
namespace {

using SourceIndices = std::vector<std::optional<std::size_t>>;

/// For each new element, the index of the old one that it continues.
SourceIndices pair_elements(std::span<const ListElement> before,
                            std::span<const ListElement> after) {
  std::multimap<std::string_view, std::size_t> unpaired;
  for (std::size_t index = 0; index < before.size(); ++index)
    unpaired.emplace(before[index].identity, index);
  SourceIndices sources(after.size());
  for (std::size_t index = 0; index < after.size(); ++index) {
    const auto found = unpaired.lower_bound(after[index].identity);
    if (found == unpaired.end() || found->first != after[index].identity) continue;
    sources[index] = found->second;
    unpaired.erase(found);
  }
  if (before.size() != after.size()) return sources;
  for (const auto& [identity, index] : unpaired) {
    if (!sources[index]) sources[index] = index;  // edited in place
  }
  return sources;
}

/// The text before an element, or before the closing bracket: white space, a comma and comments.
struct Separator {
  std::string_view trailing_comment;       // on the line where it starts, with the space before it
  std::vector<std::string_view> lines;     // whole lines: comments with their indent, or blank
  std::optional<std::string_view> indent;  // of its last line, where it has several
};

std::string_view extract_comment(std::string_view line) {
  const std::size_t hash = line.find('#');
  if (hash == std::string_view::npos) return {};
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line.substr(line.substr(0, hash).find_last_not_of(" \t") + 1);
}

Separator parse_separator(std::string_view text) {
  if (!text.contains('\n')) return {};
  Separator separator{extract_comment(take_line(text, '\n'))};
  while (text.contains('\n')) separator.lines.push_back(extract_comment(take_line(text, '\n')));
  separator.indent = text.substr(0, text.find(','));
  return separator;
}

struct ListLayout {
  std::vector<std::string_view> spellings;
  std::vector<Separator> separators;  // one more than there are elements
};

ListLayout parse_layout(const TextPatch& patch, const toml::array& array) {
  ListLayout layout;
  toml::source_position position = array.source().begin;
  ++position.column;  // past the bracket
  for (const toml::node& element : array) {
    layout.separators.push_back(parse_separator(patch.get_text(position, element.source().begin)));
    layout.spellings.push_back(patch.get_text(element.source().begin, element.source().end));
    position = element.source().end;
  }
  std::string_view last_separator = patch.get_text(position, array.source().end);
  last_separator.remove_suffix(1);
  layout.separators.push_back(parse_separator(last_separator));
  return layout;
}

/// One element a line.
std::string format_lines(ListLayout layout, std::span<const std::string_view> spellings,
                         const SourceIndices& sources, std::string_view newline) {
  std::vector<Separator>& separators = layout.separators;
  const std::string_view indent =
      separators.size() > 1 ? separators.front().indent.value_or("  ") : "  ";
  std::vector<bool> is_kept(separators.size());
  is_kept.back() = true;
  for (const auto source : sources) {
    if (source) is_kept[*source] = true;
  }
  // The comments around removed elements go above the next element that is kept.
  std::vector<std::string> comments_above(separators.size());
  std::string pending;
  for (std::size_t index = 0; index < separators.size(); ++index) {
    for (const std::string_view line : separators[index].lines)
      pending.append(newline).append(line);
    if (is_kept[index]) {
      comments_above[index] = std::exchange(pending, {});
    } else if (const std::string_view comment = separators[index + 1].trailing_comment;
               !comment.empty()) {
      pending.append(newline).append(indent).append(comment.substr(comment.find('#')));
    }
  }
  std::string text = fmt::format("[{}", separators.front().trailing_comment);
  for (std::size_t index = 0; index < spellings.size(); ++index) {
    const auto source = sources[index];
    text += fmt::format("{}{}{}{},{}", source ? comments_above[*source] : std::string(), newline,
                        indent, spellings[index],
                        source ? separators[*source + 1].trailing_comment : "");
  }
  return fmt::format("{}{}{}{}]", text, comments_above.back(), newline,
                     separators.back().indent.value_or(""));
}

}  // namespace

void rewrite_list(TextPatch& patch, const toml::array& array, std::span<const ListElement> before,
                  std::span<const ListElement> after, bool splits_one_line) {
  const SourceIndices sources = pair_elements(before, after);
  bool keeps_order = before.size() == after.size();
  for (std::size_t index = 0; index < sources.size(); ++index)
    keeps_order &= sources[index] == index;
  if (keeps_order) {
    for (std::size_t index = 0; index < after.size(); ++index) {
      if (before[index].toml_text != after[index].toml_text)
        patch.replace(array[index], after[index].toml_text);
    }
    return;
  }
  ListLayout layout = parse_layout(patch, array);
  std::vector<std::string_view> spellings;
  for (std::size_t index = 0; index < after.size(); ++index) {
    const auto source = sources[index];
    const bool is_unchanged = source && before[*source].toml_text == after[index].toml_text;
    spellings.push_back(is_unchanged ? layout.spellings[*source]
                                     : std::string_view(after[index].toml_text));
  }
  const bool is_one_line = array.source().begin.line == array.source().end.line;
  patch.replace(array, is_one_line && !splits_one_line
                           ? fmt::format("[{}]", fmt::join(spellings, ", "))
                           : format_lines(std::move(layout), spellings, sources, patch.newline()));
}

}  // namespace mullion
