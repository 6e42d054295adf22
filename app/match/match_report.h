// A match and its proof in words, for the terminal, the panel and a page.
#pragma once

#include "match/proof.h"
#include "support/page.h"

namespace mullion {

struct MatchReport {
  Match match;
  Proof proof;
  std::vector<std::string> summary;
  TextTable screens;
  TextTable pairs;                  // empty for one screen
  std::vector<std::string> notes;   // what the user should act on, or allow for
  std::vector<std::string> method;  // how to read the figures
};

/// Matches and proves. Any thread. Throws Error.
[[nodiscard]] MatchReport match_and_report(const Wall& wall, const MonitorRamps& ramps = {});

[[nodiscard]] std::string to_text(const MatchReport& report);
/// With a chromaticity diagram and grey curves.
[[nodiscard]] std::string to_html(const MatchReport& report);

}  // namespace mullion
