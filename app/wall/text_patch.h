// Changes a TOML file's text in place, so that all else in it stays as it was written.
#pragma once

#include <string>
#include <vector>

#include "wall/toml_tree.h"

namespace mullion {

/// Each comment from its '#' to the end of its line. `text` must start outside any string.
[[nodiscard]] std::vector<std::string_view> find_comments(std::string_view text);

/// Collects edits against the positions that toml++ reports, then makes them all at once.
class TextPatch {
 public:
  explicit TextPatch(std::string_view text);

  [[nodiscard]] std::string_view get_text(toml::source_position begin,
                                          toml::source_position end) const;
  [[nodiscard]] std::string_view text_from(const toml::node& node) const;
  [[nodiscard]] std::string_view newline() const { return newline_; }

  /// Unless `text` has comments, any within the node move to the lines after it.
  void replace(const toml::node& node, std::string text);
  void insert(toml::source_position position, std::string text);
  /// After the line that holds `position`, and so after its comment.
  void add_line_after(toml::source_position position, std::string_view line);
  /// Removes whole lines, except for their comments. With `removes_separator`, also a blank line
  /// above them.
  void remove_lines(toml::source_position first, toml::source_position last,
                    bool removes_separator);
  void append_line(std::string_view line);

  [[nodiscard]] std::string result();

 private:
  struct Edit {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  [[nodiscard]] std::size_t get_offset(toml::source_position position) const;

  std::string_view text_;
  std::string_view newline_;
  std::vector<std::size_t> line_starts_;
  std::vector<Edit> edits_;
  // The last result of get_offset(), so that a walk along one long line takes linear time.
  mutable toml::source_position cursor_{};
  mutable std::size_t cursor_offset_ = 0;
};

}  // namespace mullion
