// Tables as people save them: any of four separators, quotes, a title above the header, empty rows.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mullion {

/// It borrows the text, and the file's name for its errors.
class CsvReader {
 public:
  static constexpr std::size_t kAbsent = std::string_view::npos;

  CsvReader(std::string_view text, std::string_view file);

  /// Goes to the first of the early lines whose names() satisfy `is_header` under some separator.
  [[nodiscard]] bool find_header(const std::function<bool()>& is_header);
  /// In lower case, with underscores for spaces and hyphens.
  [[nodiscard]] std::span<const std::string> names() const { return names_; }
  /// The column of any of these names, or kAbsent. Throws Error where there are two.
  [[nodiscard]] std::size_t column(std::initializer_list<std::string_view> any_of) const;

  /// Skips empty rows, and one of units under the header. Throws Error at a row with more cells
  /// than there are names.
  [[nodiscard]] bool next_row();
  /// Whether the row is the last, and stops short with no line ending.
  [[nodiscard]] bool is_cut_off() const { return is_unended_ && cells_.size() < names_.size(); }
  /// Of the header until the first next_row(). Empty for kAbsent.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells_.size() ? cells_[column] : std::string_view();
  }
  /// The column's cell in the row of units. Empty without one, and until the first next_row().
  [[nodiscard]] std::string_view get_unit_cell(std::size_t column) const {
    return column < unit_cells_.size() ? unit_cells_[column] : std::string_view();
  }
  /// The lines above the header.
  [[nodiscard]] std::span<const std::string_view> get_title_lines() const { return title_lines_; }
  /// Throws Error.
  [[nodiscard]] double number(std::size_t column, double least, double most) const;

  /// Throws Error, naming the file and the line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view next_line();
  void split(std::string_view line);

  std::string_view rest_;
  std::string_view file_;
  std::size_t line_number_ = 0;
  char line_end_;
  char separator_ = ',';
  bool is_unended_ = false;
  bool may_have_units_ = true;
  std::vector<std::string> names_;
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> unit_cells_;
  std::vector<std::string_view> title_lines_;
};

}  // namespace mullion
