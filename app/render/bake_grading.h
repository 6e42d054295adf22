// Bakes LUTs, profiles and the match into the tables that kernels read.
#pragma once

#include <optional>

#include "colour/display_model.h"
#include "kernels/grading.h"
#include "render/file_cache.h"
#include "render/table.h"
#include "wall/wall.h"

namespace mullion {

/// A measured display's way from drive to code.
struct BakedDisplay {
  DisplayResponse response;
  std::vector<double> card_curves;
  double code_range;
  Table curves;
  Table residual;
};

struct BakedGrading {
  Table grading;  // empty where the screen needs none of this
  Table lut_curves;
  Table lut_lattice;
  std::shared_ptr<const BakedDisplay> display;
};

/// What a screen's grading depends on besides the wall.
struct GradingInputs {
  double code_range = 255;               // from black to white
  bool has_straight_ramp = false;        // so the desktop is known to apply no video-card curves
  std::optional<Triple> uplifted_black;  // the wall's, where an uplift raises the screen to it
  double middle_gain = 1;                // of its uniformity
};

/// `before` is the screen's last, or null. Throws Error.
[[nodiscard]] BakedGrading bake_grading(const Wall& wall, const Screen& screen,
                                        const GradingInputs& inputs, const BakedGrading* before,
                                        FileCache& files);

/// The inverse of `curve`, giving codes from 0 to `code_range`.
[[nodiscard]] Encoding encoding_for(const PowerCurve& curve, double code_range);

}  // namespace mullion
