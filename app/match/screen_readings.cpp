#include "match/screen_readings.h"

#include <algorithm>

#include "colour/simulated_panels.h"
#include "wall/matched.h"

namespace mullion {
namespace {

bool has_typed_readings(const Screen& screen) {
  return std::ranges::any_of(screen.readings, [](double number) { return number > 0; });
}

std::optional<Readings> as_stored(const Screen& screen) {
  if (!screen.measurements.empty()) return read_readings(screen.measurements);
  if (has_typed_readings(screen)) return typed_readings(screen.readings);
  if (!screen.profile.empty()) return read_profile(screen.profile);
  if (is_simulated(screen)) return simulated_readings(screen.simulated_panel);
  return std::nullopt;
}

}  // namespace

std::string source_of_readings(const Screen& screen) {
  if (!screen.measurements.empty()) return last_name_in(screen.measurements);
  if (has_typed_readings(screen)) return "typed";
  if (!screen.profile.empty()) return last_name_in(screen.profile);
  return is_simulated(screen) ? "simulated" : "";
}

std::optional<Readings> readings_of(const Screen& screen) {
  std::optional<Readings> readings = as_stored(screen);
  if (readings && screen.white_luminance > 0) readings->scale_white_to(screen.white_luminance);
  return readings;
}

bool has_only_simulated_readings(const Screen& screen) {
  return is_simulated(screen) && screen.measurements.empty() && screen.profile.empty() &&
         !has_typed_readings(screen);
}

}  // namespace mullion
