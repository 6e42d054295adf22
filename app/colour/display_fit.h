// From readings to a display's model.
#pragma once

#include "colour/display_model.h"
#include "colour/readings.h"

namespace mullion {

struct DisplayFit {
  DisplayModel model;                     // rounded, as the wall file keeps it
  std::vector<std::size_t> bad_readings;  // by their place; they had no part in the model
  Transfer nearest_transfer;              // sRGB, or any gamma
};

/// The curves follow `assumed` where no reading says otherwise. Throws Error.
[[nodiscard]] DisplayFit fit_display(const Readings& readings, const Transfer& assumed);

/// How far a reading is from what a fit that never saw it predicts.
struct HeldOutError {
  Triple code;
  Triple lab;  // measured less predicted, relative to the display's own white
  double ciede2000;
};

/// By five-fold cross-validation, without the fit's bad readings. Empty where too few readings
/// can be spared, or they come from a profile.
[[nodiscard]] std::vector<HeldOutError> cross_validate(const Readings& readings,
                                                       const DisplayFit& fit);

/// Zero for none.
[[nodiscard]] double mean_error_of(std::span<const HeldOutError> errors);

}  // namespace mullion
