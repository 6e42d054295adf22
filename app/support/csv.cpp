#include "support/csv.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxHeaderLine = 100;

/// Without any unit in brackets, as in "Y (cd/m²)".
std::string plain_name(std::string_view cell) {
  std::string name = ascii_lower(trimmed(cell.substr(0, cell.find_first_of("(["))));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

bool is_number(std::string_view cell) {
  return parse_number(cell).has_value();
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string_view file)
    : rest_(without_byte_order_mark(text)), file_(file), line_end_(line_end_of(text)) {}

bool CsvReader::find_header(const std::function<bool()>& is_header) {
  while (!rest_.empty() && line_number_ < kMaxHeaderLine) {
    const std::string_view line = next_line();
    for (const char separator : {',', ';', '\t', '|'}) {
      separator_ = separator;
      split(line);
      names_.resize(cells_.size());
      std::ranges::transform(cells_, names_.begin(), plain_name);
      if (is_header()) return true;
    }
    title_lines_.push_back(line);
  }
  return false;
}

std::size_t CsvReader::column(std::initializer_list<std::string_view> any_of) const {
  std::size_t found = kAbsent;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    if (std::ranges::count(any_of, names_[index]) == 0) continue;
    if (found != kAbsent) fail(fmt::format("two columns are named {}", *any_of.begin()));
    found = index;
  }
  return found;
}

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    split(next_line());
    if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
    if (std::exchange(may_have_units_, false) && std::ranges::none_of(cells_, is_number)) {
      unit_cells_ = cells_;
      continue;
    }
    const auto surplus = std::span(cells_).subspan(std::min(cells_.size(), names_.size()));
    if (!std::ranges::all_of(surplus, &std::string_view::empty))
      fail(fmt::format("{} cells under {} column names", cells_.size(), names_.size()));
    return true;
  }
  return false;
}

double CsvReader::number(std::size_t column, double least, double most) const {
  const auto value = parse_number(cell(column));
  if (!value || *value < least || *value > most) {
    fail(fmt::format("{} must be a number from {} to {}, not \"{}\"", names_[column], least, most,
                     cell(column).substr(0, 40)));
  }
  return *value;
}

void CsvReader::fail(std::string_view cause) const {
  throw Error("{}:{}: {}", file_, line_number_, cause);
}

std::string_view CsvReader::next_line() {
  const std::size_t before = rest_.size();
  const std::string_view line = take_line(rest_, line_end_);
  is_unended_ = line.size() == before;
  ++line_number_;
  return line;
}

void CsvReader::split(std::string_view line) {
  cells_.clear();
  const auto add = [this](std::string_view cell) {
    cell = trimmed(cell);
    const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
    cells_.push_back(is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell);
  };
  bool in_quotes = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') in_quotes = !in_quotes;
    if (line[at] != separator_ || in_quotes) continue;
    add(line.substr(start, at - start));
    start = at + 1;
  }
  add(line.substr(start));
}

}  // namespace mullion
