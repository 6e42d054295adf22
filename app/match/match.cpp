#include "match/match.h"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "match/screen_readings.h"
#include "render/bake_uniformity.h"
#include "support/error.h"

namespace mullion {
namespace {

/// One screen's readings, fitted, or why they cannot be.
struct Attempt {
  std::optional<MeasuredScreen> measured;
  std::string problem;
};

Attempt measure(const Wall& wall, std::size_t index) try {
  const Screen& screen = wall.screens[index];
  std::optional<Readings> readings = readings_of(screen);
  if (!readings) return {};
  const DisplayFit fit = fit_display(*readings, screen.transfer);
  FileCache files(nullptr);
  const DisplayResponse display(fit.model);
  return {MeasuredScreen{index, screen.name, source_of_readings(screen), *readings, fit, display,
                         cross_validate(*readings, fit),
                         bake_uniformity(screen, files).middle_gain}};
} catch (const Error& error) {
  return {.problem = error.what()};
}

bool is_same_display(const Readings& a, const Readings& b) {
  // White's level alone can be changed in the wall file.
  const double scale = b.white()[1] / a.white()[1];
  return std::ranges::equal(a.patches, b.patches, [scale](const Patch& x, const Patch& y) {
    const Triple apart = x.xyz * scale - y.xyz;
    return x.code == y.code && dot(apart, apart) <= 1e-12 * dot(y.xyz, y.xyz);
  });
}

/// Empty where it can be compared with the others.
std::string objection_to(const MeasuredScreen& screen, std::span<const MeasuredScreen> all,
                         const Wall& wall) {
  const bool needs_luminance = all.size() > 1 || wall.target_luminance > 0;
  if (!screen.readings.is_absolute && needs_luminance) {
    return fmt::format(
        "{} has no absolute luminance; measure the screen's white in cd/m², and "
        "give that as white_luminance",
        screen.source);
  }
  constexpr double kHopeless = 3;
  if (mean_error_of(screen.held_out) > kHopeless ||
      screen.fit.bad_readings.size() >
          std::max<std::size_t>(3, screen.readings.patches.size() / 10))
    return fmt::format("{} fits no display; have its rows slipped against their patches?",
                       screen.source);
  const auto is_levelled = [&wall](const MeasuredScreen& each) {
    return wall.screens[each.index].white_luminance > 0;
  };
  const auto is_imagined = [&wall](const MeasuredScreen& each) {
    return has_only_simulated_readings(wall.screens[each.index]);
  };
  if (is_imagined(screen) && !std::ranges::all_of(all, is_imagined))
    return "it is a simulated panel among real ones; give it readings, or stop simulating";
  for (const MeasuredScreen& other : all) {
    // One model's profile with each unit's own level is a choice, and no slip.
    const bool is_meant = screen.readings.is_profile && is_levelled(screen) && is_levelled(other);
    if (other.index < screen.index && !is_meant &&
        is_same_display(other.readings, screen.readings)) {
      return fmt::format(
          "its readings ({}) are the same as those of screen {}; each display "
          "needs its own",
          screen.source, other.name);
    }
  }
  return "";
}

Pair white_for(const Wall& wall, std::span<const MeasuredScreen> screens) {
  if (const auto* xy = std::get_if<Pair>(&wall.target_white)) return *xy;
  if (const auto* kelvin = std::get_if<double>(&wall.target_white)) return white_at(*kelvin);
  if (wall.target_white == White(NamedWhite::kStandard)) return kD65;
  Triple sum{};
  for (const MeasuredScreen& screen : screens) sum = sum + xyz_of(xy_of(screen.display.white()));
  return xy_of(sum);
}

/// The curves must act once: the desktop has them loaded, or Mullion applies them.
void decide_card_curves(MeasuredScreen& screen, CardCurves choice, std::span<const double> ramp,
                        std::vector<std::string>& notes) {
  const std::vector<double>& curves = screen.readings.card_curves;
  const double from_curves = ramp.empty() ? 0 : card_curve_distance(ramp, curves);
  const double from_straight = ramp.empty() ? 1 : card_curve_distance(ramp, {});
  screen.applies_card_curves =
      !curves.empty() &&
      (choice == CardCurves::kAuto ? from_straight < from_curves : choice == CardCurves::kMullion);
  if (!ramp.empty() && (screen.applies_card_curves ? from_straight : from_curves) > kSameRamp) {
    notes.push_back(fmt::format(
        "Screen {}: its monitor's gamma ramp is not the one that this match counts on. Turn off "
        "any night light or colour manager that changes it, and match again.",
        screen.name));
  }
}

Numbers rounded(Numbers numbers, double steps = 1e5) {
  round_all(numbers, steps);
  return numbers;
}

Command command_for(const Wall& wall, const Match& match) {
  const CommonGamut& gamut = match.gamut;
  const Pair white = xy_of(gamut.white);
  const auto& [r, g, b] = gamut.primaries;
  Command command = clear_match();
  command.insert(command.end(),
                 {{"wall", "matched_white", rounded({white[0], white[1], gamut.white[1]})},
                  {"wall", "matched_black", rounded({gamut.black.begin(), gamut.black.end()}, 1e7)},
                  {"wall", "matched_primaries", rounded({r[0], r[1], g[0], g[1], b[0], b[1]})},
                  {"wall", "matched_compression", rounded({gamut.compression})[0]},
                  {"wall", "matched_curve",
                   find_parameter(Scope::kWall, "target_curve").member.get(wall, 0).value_or("")}});
  for (const MeasuredScreen& screen : match.screens) {
    const DisplayModel& model = screen.fit.model;
    command.insert(command.end(), {{screen.name, "fit_primaries", model.primaries},
                                   {screen.name, "fit_curves", model.curves},
                                   {screen.name, "fit_residual", model.residual}});
    if (screen.applies_card_curves)
      command.push_back({screen.name, "fit_card_curves", rounded(screen.readings.card_curves)});
    if (!has_only_simulated_readings(wall.screens[screen.index]))
      command.push_back({screen.name, "simulated_panel", 0.0});
  }
  return command;
}

}  // namespace

Match match_screens(const Wall& wall, const MonitorRamps& ramps) {
  std::vector<Attempt> attempts(wall.screens.size());
  tbb::parallel_for(std::size_t{0}, attempts.size(),
                    [&](std::size_t index) { attempts[index] = measure(wall, index); });
  Match match;
  for (Attempt& attempt : attempts) {
    if (attempt.measured) match.screens.push_back(*std::move(attempt.measured));
  }
  for (const MeasuredScreen& screen : match.screens)
    attempts[screen.index].problem = objection_to(screen, match.screens, wall);
  std::vector<std::string> problems;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    if (!attempts[index].problem.empty())
      problems.push_back(
          fmt::format("screen {}: {}", wall.screens[index].name, attempts[index].problem));
  }
  if (!problems.empty()) throw Error("cannot match {}", fmt::join(problems, "; and "));
  if (match.screens.empty())
    throw Error("no screen has readings; give each one measurements = \"FILE.ti3\"");

  const Pair white = white_for(wall, match.screens);
  double luminance = wall.target_luminance > 0 ? wall.target_luminance : kMaxLuminance;
  std::vector<DisplayResponse> displays;
  for (MeasuredScreen& screen : match.screens) {
    screen.brightest = brightest_white(screen.display, white) * screen.middle_gain;
    luminance = std::min(luminance, screen.brightest);
    displays.push_back(screen.display);
    decide_card_curves(screen, wall.screens[screen.index].card_curves,
                       screen.index < ramps.size() ? ramps[screen.index] : std::vector<double>(),
                       match.notes);
  }
  match.gamut = find_common_gamut(displays, white, luminance);
  match.command = command_for(wall, match);
  return match;
}

}  // namespace mullion
