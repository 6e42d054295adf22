#include "match/match_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "match/screen_readings.h"
#include "support/text.h"

namespace mullion {
namespace {

double share_given_up(const MeasuredScreen& screen, const Match& match) {
  return std::max(0.0, 1 - match.gamut.white[1] / screen.display.white()[1]);
}

/// The light of the three primaries over that of white.
double additivity_of(const DisplayResponse& display) {
  const auto above_black = [&](std::size_t patch) {
    return display.xyz(kBasicPatches.at(patch))[1] - display.black()[1];
  };
  return (above_black(1) + above_black(2) + above_black(3)) / above_black(4);
}

std::string backlight_advice(const Match& match) {
  constexpr double kWorthwhile = 0.9;
  const auto setting = [&match](const MeasuredScreen& screen) {
    return match.gamut.white[1] / screen.brightest;
  };
  const auto black = [](const MeasuredScreen& screen) { return screen.display.black()[1]; };
  const MeasuredScreen& greyest = *std::ranges::max_element(match.screens, {}, black);
  const bool deepens_black = setting(greyest) < kWorthwhile;
  const MeasuredScreen& first =
      deepens_black ? greyest : *std::ranges::min_element(match.screens, {}, setting);
  if (setting(first) >= kWorthwhile) return "No backlight is worth turning down.";
  return fmt::format(
      "Turn down the backlight of screen {} first, to about {:.0f}% of its light, and measure it "
      "again: {}.",
      first.name, std::ceil(100 * setting(first)),
      deepens_black ? "that deepens the whole wall's black" : "it has the most to spare");
}

std::vector<std::string> summary_of(const Wall& wall, const Match& match, const Proof& proof) {
  const CommonGamut& gamut = match.gamut;
  std::vector<std::string> lines;
  if (!proof.pairs.empty()) {
    lines.push_back(fmt::format(
        "Neighbours differed by {:.2f} on average, and now by {}{:.2f} (CIEDE2000; under 1 is hard "
        "to see).",
        proof.before.mean,
        std::ranges::all_of(proof.pairs, &PairProof::has_held_out_readings) ? "" : "at best ",
        proof.after.mean));
  }
  const auto [x, y] = xy_of(gamut.white);
  const std::string_view unit = match.screens.front().readings.is_absolute ? "cd/m²" : "(relative)";
  lines.push_back(fmt::format(
      "White is {:.1f} {} at x {:.4f}, y {:.4f}; black is {:.3f}; the "
      "gamut is {:.0f}% of sRGB.",
      gamut.white[1], unit, x, y, gamut.black_luminance(), 100 * share_of_bt709(gamut.primaries)));
  const auto& dimmest = *std::ranges::min_element(match.screens, {}, &MeasuredScreen::brightest);
  if (wall.target_luminance > dimmest.brightest) {
    lines.push_back(fmt::format("The target of {} cd/m² is out of reach of screen {}.",
                                wall.target_luminance, dimmest.name));
  } else if (wall.target_luminance > 0) {
    lines.push_back(
        fmt::format("Screen {} would allow up to {:.1f} cd/m².", dimmest.name, dimmest.brightest));
  } else if (match.screens.size() > 1) {
    double most = 0;
    for (const MeasuredScreen& screen : match.screens) {
      if (&screen != &dimmest) most = std::max(most, share_given_up(screen, match));
    }
    lines.push_back(
        fmt::format("Screen {} limits the wall: the others give up as much as {:.0f}% "
                    "of their light.",
                    dimmest.name, 100 * most));
  }
  lines.push_back(backlight_advice(match));
  return lines;
}

TextTable screens_table(const Match& match) {
  TextTable table{{"Screen", "Readings", "Patches", "White", "Black", "Of sRGB", "Fit error",
                   "Gives up", "Card curves"}};
  for (const MeasuredScreen& screen : match.screens) {
    const std::string_view curves = screen.applies_card_curves ? "Mullion" : "desktop";
    table.push_back(
        {screen.name, screen.source,
         screen.readings.is_profile ? "profile" : fmt::to_string(screen.readings.patches.size()),
         fmt::format("{:.1f}", screen.display.white()[1]),
         fmt::format("{:.3f}", std::max(0.0, screen.display.black()[1])),
         fmt::format("{:.0f}%", 100 * share_of_bt709(screen.display.primaries())),
         screen.held_out.empty() ? "unknown"
                                 : fmt::format("{:.2f}", mean_error_of(screen.held_out)),
         fmt::format("{:.0f}%", 100 * share_given_up(screen, match)),
         std::string(screen.readings.card_curves.empty() ? "none" : curves)});
  }
  return table;
}

TextTable pairs_table(const Match& match, const Proof& proof) {
  if (proof.pairs.empty()) return {};
  TextTable table{{"Neighbours", "Mean before", "Mean after", "99% before", "99% after"}};
  for (const PairProof& pair : proof.pairs) {
    auto& row = table.emplace_back(
        1, fmt::format("{} | {}{}", match.screens[pair.first].name, match.screens[pair.second].name,
                       pair.has_held_out_readings ? "" : " *"));
    for (const double figure : {pair.before.mean, pair.after.mean, pair.before.p99, pair.after.p99})
      row.push_back(fmt::format("{:.2f}", figure));
  }
  return table;
}

std::string bad_readings_of(const MeasuredScreen& screen) {
  std::vector<std::string> patches;
  for (const std::size_t bad : screen.fit.bad_readings) {
    const Triple code = screen.readings.patches[bad].code * 255;
    patches.push_back(fmt::format("{} ({:.0f})", bad + 1, fmt::join(code, " ")));
  }
  return shortened(fmt::to_string(fmt::join(patches, ", ")));
}

void note_screen(const MeasuredScreen& screen, const Screen& settings, const Match& match,
                 std::vector<std::string>& notes) {
  const auto note = [&](const std::string& words) {
    notes.push_back(fmt::format("Screen {}: {}", screen.name, words));
  };
  if (!screen.fit.bad_readings.empty())
    note("these readings disagree with the rest, and were left out: " + bad_readings_of(screen));
  if (const double additivity = additivity_of(screen.display); std::abs(additivity - 1) > 0.05) {
    note(fmt::format(
        "it is not additive: red, green and blue sum to {:.0f}% of its white. {}", 100 * additivity,
        screen.readings.patches.size() < kLeastToDoubt
            ? "With so few readings, mixed colours are a guess; measure 200 patches or more."
            : "Its model allows for that."));
  }
  if (mean_error_of(screen.held_out) > 1)
    note("its readings fit poorly. Let it warm up, turn off dynamic contrast, and measure again.");
  const auto is_far_brighter = [&](const MeasuredScreen& other) {
    return other.brightest > 2 * screen.brightest / screen.middle_gain;
  };
  if (screen.brightest <= match.gamut.white[1] &&
      std::ranges::any_of(match.screens, is_far_brighter)) {
    note(
        "it is so dim that brighter screens lose contrast and codes, and may band. Turn it up, "
        "replace it, or take its readings away to leave it out.");
  }
  if (is_calibrated(settings))
    note("its sliders act on top of the match, and are not in these figures.");
  if (!settings.lut.empty()) note("its LUT acts on top of the match, and is not in these figures.");
  if (screen.middle_gain < 1)
    note(fmt::format("its uniformity costs {:.0f}% of its light.", 100 * (1 - screen.middle_gain)));
  if (settings.white_luminance > 0)
    note(fmt::format("its readings are scaled to its white_luminance, {} cd/m².",
                     settings.white_luminance));
  if (settings.black_level != Triple{})
    note("its black_level takes the place of its measured black.");
}

std::vector<std::string> notes_for(const Wall& wall, const Match& match) {
  std::vector<std::string> notes = match.notes;
  for (const MeasuredScreen& screen : match.screens)
    note_screen(screen, wall.screens[screen.index], match, notes);
  for (const Screen& screen : wall.screens) {
    if (source_of_readings(screen).empty())
      notes.push_back(
          fmt::format("Screen {}: it has no readings, and is not matched.", screen.name));
  }
  if (const double compression = match.gamut.compression; compression > 0.05) {
    notes.push_back(
        fmt::format("The purest colours are dimmed by {:.0f}% on every screen, so that "
                    "all can reach them.",
                    100 * compression / (1 + compression)));
  }
  return notes;
}

std::vector<std::string> method_of(const Wall& wall, const Proof& proof) {
  std::vector<std::string> notes;
  if (std::ranges::any_of(wall.screens, has_only_simulated_readings))
    notes.emplace_back("These panels are simulated, and so are their readings.");
  if (!proof.pairs.empty()) {
    notes.emplace_back(
        "The figures are for colours from the whole RGB cube, and include each "
        "model's error on readings that were left out of its fit.");
  }
  if (!std::ranges::all_of(proof.pairs, &PairProof::has_held_out_readings)) {
    notes.emplace_back(
        "* A profile or a few readings leave none to test on. These figures take "
        "the model at its word, so the real ones are higher.");
  }
  return notes;
}

}  // namespace

MatchReport match_and_report(const Wall& wall, const MonitorRamps& ramps) {
  const Match match = match_screens(wall, ramps);
  const Proof proof = prove(wall, match);
  return {match,
          proof,
          summary_of(wall, match, proof),
          screens_table(match),
          pairs_table(match, proof),
          notes_for(wall, match),
          method_of(wall, proof)};
}

std::string to_text(const MatchReport& report) {
  const auto lines_of = [](std::span<const std::string> lines) {
    std::string text;
    for (const std::string& line : lines) text += printable(line) + '\n';
    return text;
  };
  std::vector<std::string> parts{lines_of(report.summary), to_text(report.screens),
                                 to_text(report.pairs), lines_of(report.notes),
                                 lines_of(report.method)};
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, "\n"));
}

}  // namespace mullion
