// From the screens' readings to one picture.
#pragma once

#include "colour/display_fit.h"
#include "wall/matched.h"

namespace mullion {

/// The gamma ramp of each screen's monitor, as Readings::card_curves. Empty where it is not known.
using MonitorRamps = std::vector<std::vector<double>>;

struct MeasuredScreen {
  std::size_t index;  // in the wall
  std::string name;
  std::string source;
  Readings readings;
  DisplayFit fit;
  DisplayResponse display;
  std::vector<HeldOutError> held_out;
  double middle_gain = 1;  // of its uniformity
  double brightest = 0;    // at the wall's colour of white, after uniformity
  bool applies_card_curves = false;
};

struct Match {
  Command command;  // writes the result into the wall
  CommonGamut gamut;
  std::vector<MeasuredScreen> screens;  // those with readings
  std::vector<std::string> notes;       // on how the readings were taken
};

/// Any thread. Throws Error, naming every screen whose readings cannot be compared.
[[nodiscard]] Match match_screens(const Wall& wall, const MonitorRamps& ramps = {});

}  // namespace mullion
