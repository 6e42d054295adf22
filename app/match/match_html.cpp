#include <algorithm>
#include <cmath>

#include "match/match_report.h"

namespace mullion {
namespace {

constexpr std::string_view kGuideColour = "#888";

/// The CIE 1931 observer's spectrum, from 380 to 700 nm.
// clang-format off
constexpr auto kSpectrum = std::to_array<Pair>({
  {0.1741, 0.0050}, {0.1644, 0.0109}, {0.1440, 0.0297}, {0.1241, 0.0578}, {0.1096, 0.0868},
  {0.0913, 0.1327}, {0.0687, 0.2007}, {0.0454, 0.2950}, {0.0235, 0.4127}, {0.0082, 0.5384},
  {0.0039, 0.6548}, {0.0139, 0.7502}, {0.0389, 0.8120}, {0.0743, 0.8338}, {0.1142, 0.8262},
  {0.1547, 0.8059}, {0.2296, 0.7543}, {0.3016, 0.6923}, {0.3731, 0.6245}, {0.4441, 0.5547},
  {0.5125, 0.4866}, {0.6270, 0.3725}, {0.7347, 0.2653}});
// clang-format on

void add_outline(Plot& plot, std::span<const Pair> corners) {
  plot.add_point(corners.back(), false);
  for (const Pair& corner : corners) plot.add_point(corner);
}

void add_cross(Plot& plot, Pair at, double arm) {
  add_outline(plot, std::array{Pair{at[0] - arm, at[1]}, Pair{at[0] + arm, at[1]}});
  add_outline(plot, std::array{Pair{at[0], at[1] - arm}, Pair{at[0], at[1] + arm}});
}

Plot ticked_plot(Plot::Point size, Pair low, Pair high) {
  Plot plot(size, low, high);
  plot.add_x_ticks("");
  plot.add_y_ticks("");
  return plot;
}

std::string chromaticities(const Match& match) {
  const Pair white = xy_of(match.gamut.white);
  double reach = 0.004;
  for (const MeasuredScreen& screen : match.screens) {
    const Pair own = xy_of(screen.display.white());
    reach = std::max({reach, 1.2 * std::abs(own[0] - white[0]), 1.2 * std::abs(own[1] - white[1])});
  }
  Plot whole = ticked_plot({360, 405}, {0, 0}, {0.8, 0.9});
  Plot whites = ticked_plot({360, 360}, {white[0] - reach, white[1] - reach},
                            {white[0] + reach, white[1] + reach});
  add_outline(whole, kSpectrum);
  whole.stroke(kGuideColour);
  add_outline(whole, kBt709);
  whole.stroke(kGuideColour, true);
  const auto draw = [&](const Primaries& primaries, Pair own_white, std::string_view colour) {
    add_outline(whole, primaries);
    add_cross(whole, own_white, 0.008);
    whole.stroke(colour);
    add_cross(whites, own_white, reach / 20);
    whites.stroke(colour);
  };
  for (std::size_t index = 0; index < match.screens.size(); ++index) {
    const DisplayResponse& display = match.screens[index].display;
    draw(display.primaries(), xy_of(display.white()), series_colour(index));
  }
  draw(match.gamut.primaries, white, "currentColor");
  return whole.svg() + whites.svg();
}

/// `measure` turns a grey's CIELAB into the value to plot.
template <typename Measure>
std::string grey_curves(const MatchReport& report, Measure measure) {
  const auto value_of = [&](const Triple& xyz) {
    return measure(lab_of(xyz, report.match.gamut.white));
  };
  double top = 1;
  for (const BeforeAndAfter& greys : report.proof.greys) {
    for (const Triple& xyz : greys.before) top = std::max(top, value_of(xyz));
    for (const Triple& xyz : greys.after) top = std::max(top, value_of(xyz));
  }
  Plot plot = ticked_plot({360, 280}, {0, 0}, {255, 1.05 * top});
  for (std::size_t index = 0; index < report.proof.greys.size(); ++index) {
    const BeforeAndAfter& greys = report.proof.greys[index];
    for (const auto* curve : {&greys.before, &greys.after}) {
      const double step = 255 / static_cast<double>(curve->size() - 1);
      for (std::size_t point = 0; point < curve->size(); ++point)
        plot.add_point({step * static_cast<double>(point), value_of((*curve)[point])});
      plot.stroke(series_colour(index), curve == &greys.before);
    }
  }
  return plot.svg();
}

}  // namespace

std::string to_html(const MatchReport& report) {
  std::vector<std::string> names;
  for (const MeasuredScreen& screen : report.match.screens)
    names.push_back("Screen " + screen.name);
  std::string html;
  for (const std::string& line : report.summary) html += html_element("p", line);
  html += html_element("h2", "Screens") + to_html(report.screens);
  if (!report.pairs.empty())
    html += html_element("h2", "CIEDE2000 between neighbours") + to_html(report.pairs);
  for (const std::string& note : report.notes) html += html_element("p", note);
  for (const std::string& note : report.method) html += html_element("p", note);
  html += html_element("h2", "Chromaticity") + html_legend(names) +
          html_element("p",
                       "CIE 1931 x and y. The plain triangle and cross are the matched wall's, "
                       "and the dashed one is sRGB. The second chart shows the whites close up.") +
          chromaticities(report.match);
  html += html_element("h2", "Grey curves") + html_legend(names) +
          html_element("p",
                       "Against the content's code: lightness (L*), and then colour cast (C*, "
                       "where 0 is neutral). Dashed is before, and solid after.") +
          grey_curves(report, [](const Triple& lab) { return lab[0]; }) +
          grey_curves(report, [](const Triple& lab) { return std::hypot(lab[1], lab[2]); });
  return html_page("Screen match", html);
}

}  // namespace mullion
