// How alike neighbouring screens look, before and after a match.
#pragma once

#include "match/match.h"

namespace mullion {

/// CIEDE2000, relative to the wall's white, over colours spread evenly through the RGB cube.
struct Differences {
  double mean = 0;
  double p99 = 0;
};

struct PairProof {
  std::size_t first;  // among the match's screens
  std::size_t second;
  Differences before;
  Differences after;
  bool has_held_out_readings;  // on both sides; else the models are taken at their word
};

/// The XYZ that a screen gives for a list of colours.
struct BeforeAndAfter {
  std::vector<Triple> before;
  std::vector<Triple> after;
};

struct Proof {
  std::vector<PairProof> pairs;
  std::vector<BeforeAndAfter> greys;  // of each of the match's screens, at even steps of code
  Differences before;                 // over all pairs
  Differences after;
};

/// Sends colours through the kernel, and predicts each display's light from its model plus the
/// error on the nearest reading that was left out of a fit. Sliders and LUTs take no part.
[[nodiscard]] Proof prove(const Wall& wall, const Match& match);

}  // namespace mullion
