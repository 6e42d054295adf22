#include "support/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/signature.h"
#include "support/text.h"

namespace mullion {
namespace embedded {
std::string_view report_style();
}  // namespace embedded

namespace {

constexpr std::string_view kDoctype = "<!doctype html>\n";
constexpr std::string_view kPageHead =
    "<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Mullion: ";

constexpr double kPlotLeft = 64;
constexpr double kPlotTop = 12;

/// At 1, 2 or 5 times a power of ten.
std::vector<double> ticks_between(double low, double high) {
  const double power = std::pow(10, std::floor(std::log10((high - low) / 5)));
  const double steps = (high - low) / power;
  const double step = power * (steps > 25 ? 5 : steps > 10 ? 2 : 1);
  std::vector<double> ticks;
  for (auto tick = std::lround(std::ceil(low / step)); static_cast<double>(tick) * step <= high;
       ++tick)
    ticks.push_back(static_cast<double>(tick) * step);
  return ticks;
}

}  // namespace

std::string to_text(const TextTable& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], code_points_of(row[column]).value_or(L"").size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", printable(row.front()), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", printable(row[column]), widths[column]);
    text += '\n';
  }
  return text;
}

std::string to_html(const TextTable& table) {
  std::string html = "<table>\n";
  for (const auto& row : table) {
    html += fmt::format("<tr><th>{}</th>", escape_html(row.front()));
    for (const std::string& cell : std::span(row).subspan(1))
      html += fmt::format("<td>{}</td>", escape_html(cell));
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string html_element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_html(text));
}

std::string html_page(std::string_view title, std::string_view body) {
  const std::string payload =
      fmt::format("{0}{1}</title>\n<style>\n{2}</style>\n<h1>{1}</h1>\n{3}</html>\n", kPageHead,
                  escape_html(title), embedded::report_style(), body);
  return fmt::format("{}<!-- {} -->\n{}", kDoctype, make_signature(payload), payload);
}

void check_page_replaceable(const Path& path) {
  check_replaceable(path, fmt::format("{}{}", kDoctype, kPageHead));
}

std::string_view series_colour(std::size_t series) {
  constexpr std::array kColours{"#2f81d6", "#d9730d", "#2a9d6a", "#b5489b", "#8a7a1f", "#d0413e"};
  return kColours.at(series % kColours.size());
}

std::string html_legend(std::span<const std::string> names) {
  std::string html = "<p>";
  for (std::size_t series = 0; series < names.size(); ++series) {
    html += fmt::format(R"(<span class="key" style="color:{}">{}</span> )", series_colour(series),
                        escape_html(names[series]));
  }
  return html + "</p>\n";
}

Plot::Plot(Point size, Point bottom_left, Point top_right)
    : size_(size), low_(bottom_left), high_(top_right) {}

void Plot::add_x_ticks(std::string_view unit) {
  for (const double x : ticks_between(low_[0], high_[0]))
    label_x(x, fmt::format("{:g}{}", x, unit));
}

void Plot::add_y_ticks(std::string_view unit) {
  for (const double y : ticks_between(low_[1], high_[1])) {
    body_ += fmt::format(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}" stroke="#888" opacity="0.3"/>)"
        R"(<text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:g}{5}</text>)",
        kPlotLeft, kPlotLeft + size_[0], in_pixels({0, y})[1], kPlotLeft - 6, y, unit);
  }
}

void Plot::label_x(double x, std::string_view text) {
  body_ += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                       in_pixels({x, 0})[0], kPlotTop + size_[1] + 18, escape_html(text));
}

void Plot::label(Point point, std::string_view text) {
  const auto [x, y] = in_pixels(point);
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle">{}</text>)", x, y - 6,
                       escape_html(text));
}

void Plot::add_point(Point point, bool joins) {
  const auto [x, y] = in_pixels(point);
  path_ += fmt::format("{}{:.1f} {:.1f}", joins && !path_.empty() ? 'L' : 'M', x, y);
}

void Plot::stroke(std::string_view colour, bool is_dashed) {
  body_ += fmt::format(
      R"(<path fill="none" stroke-width="1.5" stroke-linejoin="round" stroke="{}"{} d="{}"/>)",
      colour, is_dashed ? R"( stroke-dasharray="5 4")" : "", std::exchange(path_, {}));
}

std::string Plot::svg() const {
  const double width = kPlotLeft + size_[0] + 24;
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" viewBox="0 0 {0} {1}" )"
                     R"(role="img" fill="#888" font-family="sans-serif" font-size="12">{2}</svg>)"
                     "\n",
                     width, kPlotTop + size_[1] + 26, body_);
}

Plot::Point Plot::in_pixels(Point point) const {
  return {kPlotLeft + size_[0] * (point[0] - low_[0]) / (high_[0] - low_[0]),
          kPlotTop + size_[1] * (high_[1] - point[1]) / (high_[1] - low_[1])};
}

}  // namespace mullion
