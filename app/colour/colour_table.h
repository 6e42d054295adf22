// The rows of a table that each hold a measured colour, as XYZ or xyY.
#pragma once

#include <set>
#include <vector>

#include "colour/colorimetry.h"
#include "colour/luminance_unit.h"
#include "support/csv.h"

namespace mullion {

/// Headers such as X,Y,Z,Y,x,y lose their meaning with their letter case, so the columns are told
/// apart by their values: a chromaticity is never much above one.
class ColourColumns {
 public:
  /// `table` must be at its header, and its text must outlive this.
  explicit ColourColumns(const CsvReader& table);

  /// Throws Error. Where the patch `is_black`, its x and y may be blank.
  void add_row(const CsvReader& table, bool is_black = false);
  /// The XYZ of each row added, in the unit of the file. With `may_lack_colour`, luminance alone
  /// counts as D65. Throws Error.
  [[nodiscard]] std::vector<Triple> colours(std::string_view file, bool may_lack_colour) const;

  /// The unit of those colours, from their headings, the row of units, a column of units or a
  /// title. Never kUnknown. Throws Error where it is unknown, or where those sources disagree.
  [[nodiscard]] LuminanceUnit get_unit(const CsvReader& table, std::string_view file) const;

 private:
  struct Column {
    std::size_t place;
    char letter;  // x, y or z
    bool is_capital;
    std::string_view annotation;  // the heading from its first bracket on
    std::vector<double> values;
  };

  [[nodiscard]] bool is_chromaticity(const Column& column) const;
  [[nodiscard]] const Column* find(char letter, bool selects_chromaticity,
                                   std::string_view file) const;

  std::vector<Column> columns_;
  std::vector<std::size_t> other_columns_;
  std::set<std::string_view> row_units_;  // the distinct units in those columns
};

}  // namespace mullion
