#include "wall/text_patch.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace mullion {
namespace {

/// Returns the offset after the string that opens at `offset`.
std::size_t skip_string(std::string_view text, std::size_t offset) {
  const char quote = text[offset];
  const std::string triple_quote(3, quote);
  const bool is_multiline = text.substr(offset).starts_with(triple_quote);
  const std::string_view delimiter = std::string_view(triple_quote).substr(is_multiline ? 0 : 2);
  offset += delimiter.size();
  while (offset < text.size() && !text.substr(offset).starts_with(delimiter))
    offset += quote == '"' && text[offset] == '\\' ? 2U : 1U;
  // A multi-line string may end in quotes of its own, just before its delimiter.
  return is_multiline ? text.find_first_not_of(quote, offset) : offset + 1;
}

}  // namespace

std::vector<std::string_view> find_comments(std::string_view text) {
  std::vector<std::string_view> comments;
  for (std::size_t offset = 0; (offset = text.find_first_of("#\"'", offset)) < text.size();) {
    if (text[offset] == '#') {
      const std::size_t end = text.find_first_of("\r\n", offset);
      comments.push_back(text.substr(offset, end - offset));
      offset = end;
    } else {
      offset = skip_string(text, offset);
    }
  }
  return comments;
}

TextPatch::TextPatch(std::string_view text)
    : text_(text), newline_(text.contains("\r\n") ? "\r\n" : "\n") {
  line_starts_.push_back(text.size() - without_byte_order_mark(text).size());
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == '\n') line_starts_.push_back(offset + 1);
  }
}

std::string_view TextPatch::get_text(toml::source_position begin, toml::source_position end) const {
  const std::size_t offset = get_offset(begin);
  return text_.substr(offset, get_offset(end) - offset);
}

std::string_view TextPatch::text_from(const toml::node& node) const {
  return text_.substr(get_offset(node.source().begin));
}

void TextPatch::replace(const toml::node& node, std::string text) {
  const std::size_t begin = get_offset(node.source().begin);
  const std::size_t end = get_offset(node.source().end);
  if (find_comments(text).empty()) {
    for (const std::string_view comment : find_comments(text_.substr(begin, end - begin)))
      add_line_after(node.source().end, comment);
  }
  edits_.push_back({begin, end, std::move(text)});
}

void TextPatch::insert(toml::source_position position, std::string text) {
  edits_.push_back({get_offset(position), get_offset(position), std::move(text)});
}

void TextPatch::add_line_after(toml::source_position position, std::string_view line) {
  const std::size_t end = std::min(text_.find_first_of("\r\n", get_offset(position)), text_.size());
  edits_.push_back({end, end, fmt::format("{}{}", newline_, line)});
}

void TextPatch::remove_lines(toml::source_position first, toml::source_position last,
                             bool removes_separator) {
  const std::size_t line_index = first.line - 1;
  Edit edit{line_starts_[line_index], line_starts_.at(last.line)};
  for (const std::string_view comment :
       find_comments(text_.substr(edit.begin, edit.end - edit.begin)))
    edit.text.append(comment).append(newline_);
  if (removes_separator && edit.text.empty() && line_index > 0) {
    const std::size_t above = line_starts_[line_index - 1];
    if (trimmed(text_.substr(above, edit.begin - above)).empty()) edit.begin = above;
  }
  edits_.push_back(std::move(edit));
}

void TextPatch::append_line(std::string_view line) {
  edits_.push_back({text_.size(), text_.size(), fmt::format("{}{}", line, newline_)});
}

std::string TextPatch::result() {
  std::ranges::stable_sort(edits_, {}, &Edit::begin);
  std::string patched;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    patched.append(text_.substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  return patched.append(text_.substr(copied));
}

/// toml++ counts columns in code points, from 1.
std::size_t TextPatch::get_offset(toml::source_position position) const {
  if (position.line != cursor_.line || position.column < cursor_.column) {
    cursor_ = {position.line, 1};
    cursor_offset_ = line_starts_.at(position.line - 1);
  }
  for (; cursor_.column < position.column && cursor_offset_ < text_.size(); ++cursor_.column) {
    ++cursor_offset_;
    while (cursor_offset_ < text_.size() && (text_[cursor_offset_] & 0xc0) == 0x80)
      ++cursor_offset_;
  }
  return cursor_offset_;
}

}  // namespace mullion
