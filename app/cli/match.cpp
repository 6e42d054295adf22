#include <algorithm>

#include "cli/arguments.h"
#include "display/display.h"
#include "match/match_report.h"
#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion::cli {
namespace {

MonitorRamps ramps_of(const Wall& wall) try {
  if (std::ranges::all_of(wall.screens, &std::string::empty, &Screen::monitor)) return {};
  const Display display;
  MonitorRamps ramps;
  ScreenSet on_nodes;  // whose DP-1 need not be this machine's
  for (std::size_t index = 0; index < wall.screens.size(); ++index)
    on_nodes[index] = !wall.screens[index].node.empty();
  for (const Binding& binding : bind_screens(wall, Display::monitors(), on_nodes))
    ramps.push_back(Display::gamma_ramp(binding.monitor));
  return ramps;
} catch (const Error& error) {
  log::detail("{}, so any video-card curves are left to the desktop", error.what());
  return {};
}

}  // namespace

int match(const MatchArguments& arguments) {
  if (!arguments.html.empty()) check_page_replaceable(arguments.html);
  Document document = Document::open(arguments.wall);
  const MatchReport report = match_and_report(document.wall(), ramps_of(document.wall()));
  // First, so that a page that cannot be written leaves the wall as it was.
  if (!arguments.html.empty()) write_atomically(arguments.html, to_html(report));
  document.edit(report.match.command);
  document.save_as(arguments.wall);
  fmt::print("{}\nSaved {}\n", to_text(report), printable(arguments.wall));
  return kSuccess;
}

}  // namespace mullion::cli
