// Look-up tables in .cube files, as Adobe and as Resolve write them.
#pragma once

#include <string>
#include <vector>

#include "colour/colorimetry.h"
#include "support/files.h"

namespace mullion {

inline constexpr int kMaxCubeSide = 129;
inline constexpr int kMaxCubeCurvePoints = 65536;

struct CubeTable {
  int size = 0;  // along one axis; 0 where there is none
  Triple domain_min{0, 0, 0};
  Triple domain_max{1, 1, 1};
  std::vector<std::array<float, 3>> rows;  // red fastest
};

/// From full-range codes to full-range codes: through the curves, and then the lattice.
struct Cube {
  CubeTable curves;
  CubeTable lattice;
};

/// Throws Error, naming the file and the line.
[[nodiscard]] Cube read_cube(const Path& path);

/// For a domain of 0 to 1.
[[nodiscard]] std::string format_cube(const CubeTable& lattice, std::string_view title);

}  // namespace mullion
