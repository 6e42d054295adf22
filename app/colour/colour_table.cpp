#include "colour/colour_table.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "colour/reading_formats.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

using Kind = LuminanceUnit::Kind;

constexpr std::string_view kUnitHint =
    R"*(state the unit in the heading, as "Y (cd/m²)" or "Y (fL)")*";

/// Whether a cell of a row, outside the colour columns, gives the unit of that row's luminance.
bool is_unit_cell(std::string_view column_name, std::string_view cell) {
  constexpr std::size_t kMaxUnitBytes = 16;
  constexpr auto kUnitColumnNames = std::to_array<std::string_view>(
      {"unit", "units", "uom", "y_unit", "lv_unit", "lvunit", "luminance_unit"});
  if (cell.empty() || parse_number(cell)) return false;
  return std::ranges::contains(kUnitColumnNames, column_name) ||
         (cell.size() <= kMaxUnitBytes && parse_luminance_unit(cell).kind == Kind::kAbsolute &&
          mentions_other_luminance_unit(cell));
}

}  // namespace

ColourColumns::ColourColumns(const CsvReader& table) {
  for (std::size_t place = 0; place < table.names().size(); ++place) {
    std::string_view name = table.names()[place];
    const bool is_luminance = name == "lv" || name == "luminance";
    const bool is_capital =
        is_luminance || name.starts_with("xyz_") || table.cell(place).find_first_of("XYZ") == 0;
    if (name.starts_with("xyz_")) name.remove_prefix(4);
    if (is_luminance) name = "y";
    const std::string_view heading = table.cell(place);
    const std::size_t bracket = std::min(heading.find_first_of("(["), heading.size());
    if (name == "x" || name == "y" || name == "z") {
      columns_.push_back({place, name[0], is_capital, heading.substr(bracket)});
    } else {
      other_columns_.push_back(place);
    }
  }
}

void ColourColumns::add_row(const CsvReader& table, bool is_black) {
  for (Column& column : columns_) {
    const bool is_left_out = is_black && !column.is_capital && table.cell(column.place).empty();
    // Noise can take a dark reading a little below zero.
    column.values.push_back(is_left_out ? 0 : table.number(column.place, -1, kMaxLuminance));
  }
  for (const std::size_t index : other_columns_) {
    if (is_unit_cell(table.names()[index], table.cell(index))) row_units_.insert(table.cell(index));
  }
}

bool ColourColumns::is_chromaticity(const Column& column) const {
  const auto is_small = [](const Column& each) { return std::ranges::max(each.values) < 1.5; };
  // Where white is at 1, only the letter case is left to go by.
  return std::ranges::all_of(columns_, is_small) ? !column.is_capital : is_small(column);
}

const ColourColumns::Column* ColourColumns::find(char letter, bool selects_chromaticity,
                                                 std::string_view file) const {
  const Column* found = nullptr;
  for (const Column& column : columns_) {
    if (column.letter != letter || selects_chromaticity != is_chromaticity(column)) continue;
    if (found != nullptr && found->values != column.values) {
      throw Error("{}: columns {} and {} could both be {}; keep one", file, found->place + 1,
                  column.place + 1,
                  static_cast<char>(selects_chromaticity ? letter : std::toupper(letter)));
    }
    found = &column;
  }
  return found;
}

std::vector<Triple> ColourColumns::colours(std::string_view file, bool may_lack_colour) const {
  if (!columns_.empty() && columns_.front().values.empty()) return {};
  const Column* luminance = find('y', false, file);
  const Column* big_x = find('x', false, file);
  const Column* big_z = find('z', false, file);
  const bool has_xyz = big_x != nullptr && big_z != nullptr;
  const Column* x = has_xyz ? nullptr : find('x', true, file);
  const Column* y = has_xyz ? nullptr : find('y', true, file);
  const bool has_xy = x != nullptr && y != nullptr;
  const bool is_enough = has_xyz || has_xy || (may_lack_colour && columns_.size() == 1);
  if (luminance == nullptr || !is_enough)
    throw Error("{}: it needs columns X, Y and Z, or x, y and Y, with Y in cd/m²", file);
  std::vector<Triple> all;
  for (std::size_t row = 0; row < luminance->values.size(); ++row) {
    const double level = luminance->values[row];
    if (has_xyz) {
      all.push_back({big_x->values[row], level, big_z->values[row]});
    } else {
      // Instruments give 0, 0 where it is too dark for a colour.
      const bool has_colour = has_xy && y->values[row] > 1e-3;
      all.push_back(xyz_of(has_colour ? Pair{x->values[row], y->values[row]} : kD65, level));
    }
  }
  return all;
}

LuminanceUnit ColourColumns::get_unit(const CsvReader& table, std::string_view file) const {
  if (columns_.empty() || columns_.front().values.empty()) return {};
  LuminanceUnit unit;
  std::string_view unit_label;
  // A label elsewhere than in a colour column may be about something else. It is an error only
  // where the unit would otherwise be guessed.
  const auto add_label = [&](std::string_view label, bool is_in_colour_column) {
    const LuminanceUnit parsed_unit = parse_luminance_unit(label);
    if (parsed_unit.kind == Kind::kUnknown && (is_in_colour_column || unit.kind == Kind::kUnstated))
      throw Error(R"({}: unknown unit "{}"; {})", file, shortened(trimmed(label)), kUnitHint);
    if (parsed_unit.kind == Kind::kUnstated || parsed_unit.kind == Kind::kUnknown) return;
    if (unit.kind != Kind::kUnstated && parsed_unit != unit) {
      throw Error(R"({}: its readings have two units, "{}" and "{}"; give them all in one)", file,
                  shortened(trimmed(unit_label)), shortened(trimmed(label)));
    }
    unit = parsed_unit;
    unit_label = label;
  };
  std::vector<std::string_view> notes(table.get_title_lines().begin(),
                                      table.get_title_lines().end());
  for (const Column& column : columns_) {
    if (is_chromaticity(column)) continue;
    add_label(column.annotation, true);
    add_label(table.get_unit_cell(column.place), true);
  }
  notes.push_back(table.get_unit_cell(0));  // a comment line under the header
  for (const std::string_view cell : row_units_) add_label(cell, false);
  for (const std::string_view note : notes) {
    if (const auto declaration = find_unit_declaration(note)) add_label(*declaration, false);
  }
  for (const std::string_view note : notes) {
    if (unit.kind == Kind::kUnstated && mentions_other_luminance_unit(note)) {
      throw Error(R"({}: the unit of Y is ambiguous, because of "{}"; {})", file,
                  shortened(trimmed(note)), kUnitHint);
    }
  }
  return unit;
}

Readings parse_readings_table(std::string_view text, std::string_view file) {
  CsvReader table(text, file);
  std::array<std::size_t, 3> codes{};
  const bool has_codes = table.find_header([&] {
    codes = {table.column({"r", "red", "rgb_r"}), table.column({"g", "green", "rgb_g"}),
             table.column({"b", "blue", "rgb_b"})};
    return std::ranges::count(codes, CsvReader::kAbsent) == 0;
  });
  if (!has_codes)
    throw Error("{}: it has no columns R, G and B to say which patch each reading is of", file);
  ColourColumns columns(table);
  Readings readings;
  while (readings.patches.size() <= kMaxReadings && table.next_row()) {
    Patch& patch = readings.patches.emplace_back();
    for (std::size_t c = 0; c < 3; ++c) patch.code[c] = table.number(codes.at(c), 0, 65535);
    columns.add_row(table, patch.code == Triple{});
  }
  const std::vector<Triple> colours = columns.colours(file, false);
  const LuminanceUnit unit = columns.get_unit(table, file);
  readings.is_absolute = unit.kind != LuminanceUnit::Kind::kRelative;
  for (std::size_t row = 0; row < colours.size(); ++row)
    readings.patches[row].xyz = colours[row] * unit.scale;
  return readings;
}

}  // namespace mullion
