#include "colour/cube.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxCubeBytes = 128 * kMebibyte;
constexpr double kMaxValue = 1e6;
// Resolve's video range.
constexpr double kVideoBlack = 64.0 / 1023;
constexpr double kVideoSpan = 876.0 / 1023;

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trimmed(line.substr(word.size()));
  return word;
}

class CubeParser {
 public:
  explicit CubeParser(std::string_view file) : file_(file) {}

  Cube parse(std::string_view text) {
    const char line_end = line_end_of(text);
    for (; !text.empty(); ++line_number_) {
      const std::string_view whole = take_line(text, line_end);
      const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
      if (line.empty()) continue;
      if (std::isalpha(static_cast<unsigned char>(line.front())) != 0) {
        read_keyword(line);
      } else {
        read_row(line);
      }
    }
    finish();
    return std::move(cube_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error("{}:{}: {}", file_, line_number_, cause);
  }

  [[nodiscard]] Triple numbers(std::string_view line, std::size_t count) const {
    Triple values{};
    for (std::size_t index = 0; index < count; ++index) {
      const auto value = parse_number(take_word(line));
      if (!value || std::abs(*value) > kMaxValue || line.empty() != (index + 1 == count))
        fail(count == 1 ? "expected one number" : fmt::format("expected {} numbers", count));
      values.at(index) = *value;
    }
    return values;
  }

  void read_size(std::string_view line, CubeTable& table, int most) const {
    const double size = numbers(line, 1)[0];
    if (size < 2 || size > most || size != std::floor(size))
      fail(fmt::format("the size must be a whole number from 2 to {}", most));
    if (table.size > 0 || has_rows()) fail("each size must be given once, before the rows");
    table.size = static_cast<int>(size);
  }

  void read_range(std::string_view line, CubeTable& table) const {
    const Triple range = numbers(line, 2);
    table.domain_min = all_three(range[0]);
    table.domain_max = all_three(range[1]);
  }

  void read_keyword(std::string_view line) {
    const std::string_view word = take_word(line);
    const std::string keyword = ascii_lower(word);
    if (keyword == "lut_1d_size") {
      read_size(line, cube_.curves, kMaxCubeCurvePoints);
    } else if (keyword == "lut_3d_size") {
      read_size(line, cube_.lattice, kMaxCubeSide);
    } else if (keyword == "lut_1d_input_range") {
      read_range(line, cube_.curves);
    } else if (keyword == "lut_3d_input_range") {
      read_range(line, cube_.lattice);
    } else if (keyword == "domain_min") {
      domain_min_ = numbers(line, 3);
    } else if (keyword == "domain_max") {
      domain_max_ = numbers(line, 3);
    } else if (keyword == "lut_in_video_range") {
      takes_video_range_ = true;
    } else if (keyword == "lut_out_video_range") {
      gives_video_range_ = true;
    } else if (keyword != "title") {
      fail(fmt::format("\"{}\" is not a keyword of .cube files", word.substr(0, 40)));
    }
  }

  [[nodiscard]] bool has_rows() const {
    return !cube_.curves.rows.empty() || !cube_.lattice.rows.empty();
  }

  [[nodiscard]] std::ptrdiff_t rows_missing() const {
    const std::ptrdiff_t side = cube_.lattice.size;
    return cube_.curves.size + side * side * side - std::ssize(cube_.curves.rows) -
           std::ssize(cube_.lattice.rows);
  }

  void read_row(std::string_view line) {
    if (rows_missing() == 0)
      fail(has_rows() ? "more rows than its size says"
                      : "LUT_3D_SIZE or LUT_1D_SIZE must come first");
    const auto [r, g, b] = numbers(line, 3);
    CubeTable& table =
        std::ssize(cube_.curves.rows) < cube_.curves.size ? cube_.curves : cube_.lattice;
    table.rows.push_back({static_cast<float>(r), static_cast<float>(g), static_cast<float>(b)});
  }

  static void check_domain(const CubeTable& table, std::string_view file) {
    if (std::ranges::min(table.domain_max - table.domain_min) < 1e-6)
      throw Error("{}: its domain must rise from the minimum to the maximum", file);
    if (table.size == 0 && (table.domain_min != Triple{} || table.domain_max != all_three(1)))
      throw Error("{}: it gives an input range for a table that it does not have", file);
  }

  void finish() {
    if (rows_missing() > 0) throw Error("{}: it ends {} rows early", file_, rows_missing());
    if (!has_rows()) throw Error("{}: it has no LUT_3D_SIZE or LUT_1D_SIZE", file_);
    CubeTable& first = cube_.curves.size > 0 ? cube_.curves : cube_.lattice;
    CubeTable& last = cube_.lattice.size > 0 ? cube_.lattice : cube_.curves;
    first.domain_min = domain_min_.value_or(first.domain_min);
    first.domain_max = domain_max_.value_or(first.domain_max);
    check_domain(cube_.curves, file_);
    check_domain(cube_.lattice, file_);
    if (takes_video_range_) {
      for (Triple* end : {&first.domain_min, &first.domain_max})
        *end = (*end - all_three(kVideoBlack)) * (1 / kVideoSpan);
    }
    if (!gives_video_range_) return;
    for (auto& row : last.rows) {
      for (float& value : row) value = static_cast<float>((value - kVideoBlack) / kVideoSpan);
    }
  }

  std::string_view file_;
  std::size_t line_number_ = 1;
  Cube cube_;
  std::optional<Triple> domain_min_;
  std::optional<Triple> domain_max_;
  bool takes_video_range_ = false;
  bool gives_video_range_ = false;
};

}  // namespace

Cube read_cube(const Path& path) {
  // As bytes: only a title or a comment can be anything but ASCII, and neither is used.
  const std::string text = read_file(path, kMaxCubeBytes);
  if (text.contains('\0')) throw Error("{}: not a text file; save it as UTF-8", path.string());
  return CubeParser(path.string()).parse(without_byte_order_mark(text));
}

std::string format_cube(const CubeTable& lattice, std::string_view title) {
  std::string quotable = printable(title);
  std::ranges::replace(quotable, '"', '\'');
  std::string text = fmt::format("TITLE \"{}\"\nLUT_3D_SIZE {}\n", quotable, lattice.size);
  for (const auto& [r, g, b] : lattice.rows)
    fmt::format_to(std::back_inserter(text), "{:.5f} {:.5f} {:.5f}\n", r, g, b);
  return text;
}

}  // namespace mullion
