// The parts of a report, for the terminal and for an HTML page that needs no other file and runs no
// script. Users' text stays text in both.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "support/files.h"

namespace mullion {

/// Rows of cells. Each row's first is its label.
using TextTable = std::vector<std::vector<std::string>>;

[[nodiscard]] std::string to_text(const TextTable& table);
[[nodiscard]] std::string to_html(const TextTable& table);
/// With `tag` around the escaped text.
[[nodiscard]] std::string html_element(std::string_view tag, std::string_view text);
[[nodiscard]] std::string html_page(std::string_view title, std::string_view body);
/// Throws Error where `path` holds a file that is not an unedited page from html_page().
void check_page_replaceable(const Path& path);

[[nodiscard]] std::string_view series_colour(std::size_t series);
/// Each name in its series' colour.
[[nodiscard]] std::string html_legend(std::span<const std::string> names);

/// A line chart, as SVG.
class Plot {
 public:
  using Point = std::array<double, 2>;

  /// `size` is in pixels, and the other two are the values at its corners.
  Plot(Point size, Point bottom_left, Point top_right);

  /// At about five round values.
  void add_x_ticks(std::string_view unit);
  void add_y_ticks(std::string_view unit);
  void label_x(double x, std::string_view text);
  /// Just above the point.
  void label(Point point, std::string_view text);

  /// A point that does not `join` starts a new stroke.
  void add_point(Point point, bool joins = true);
  /// Draws the points added since the last one.
  void stroke(std::string_view colour, bool is_dashed = false);

  [[nodiscard]] std::string svg() const;

 private:
  [[nodiscard]] Point in_pixels(Point point) const;

  Point size_;
  Point low_;
  Point high_;
  std::string path_;
  std::string body_;
};

}  // namespace mullion
