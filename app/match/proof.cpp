#include "match/proof.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "render/colour_probe.h"
#include "wall/layout.h"

namespace mullion {
namespace {

constexpr int kColours = 1000;
constexpr int kGreys = 52;

/// By the R3 sequence (Roberts, 2018), and then the greys.
std::vector<Triple> test_codes() {
  constexpr Triple kStep{0.8191725134, 0.6710436067, 0.5497004779};
  std::vector<Triple> codes;
  for (int index = 0; index < kColours; ++index) {
    Triple& code = codes.emplace_back(kStep * index);
    for (double& each : code) each = std::fmod(each + 0.5, 1);
  }
  for (int step = 0; step < kGreys; ++step) codes.push_back(all_three(step / (kGreys - 1.0)));
  return codes;
}

/// Side by side or overlapping along a good part of an edge, with no room for a screen between.
bool are_neighbours(const Rect& a, const Rect& b) {
  const double across =
      (std::min(a.right(), b.right()) - std::max(a.left, b.left)) / std::min(a.width, b.width);
  const double down =
      (std::min(a.bottom(), b.bottom()) - std::max(a.top, b.top)) / std::min(a.height, b.height);
  return std::max(across, down) > 0.35 && std::min(across, down) > -0.5;
}

/// A screen that has no neighbour is compared with the next.
std::vector<PairProof> pairs_of(const Wall& wall, std::span<const MeasuredScreen> screens) {
  const Layout layout = lay_out(wall);
  std::vector<PairProof> pairs;
  std::vector<bool> is_paired(screens.size());
  const auto add = [&](std::size_t a, std::size_t b) {
    pairs.push_back({a, b, {}, {}, !screens[a].held_out.empty() && !screens[b].held_out.empty()});
    is_paired[a] = is_paired[b] = true;
  };
  for (std::size_t a = 0; a < screens.size(); ++a) {
    for (std::size_t b = a + 1; b < screens.size(); ++b) {
      if (are_neighbours(layout.screens[screens[a].index], layout.screens[screens[b].index]))
        add(a, b);
    }
    if (!is_paired[a] && screens.size() > 1) add(a, (a + 1) % screens.size());
  }
  return pairs;
}

std::vector<Triple> light_for(const MeasuredScreen& screen, std::vector<Triple> signals) {
  const Triple& white = screen.display.white();
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const Triple code = signals[index];
    signals[index] = screen.display.xyz(code);
    if (screen.held_out.empty() || index >= kColours) continue;
    const HeldOutError& nearest = *std::ranges::min_element(
        screen.held_out, {},
        [&](const HeldOutError& e) { return dot(e.code - code, e.code - code); });
    signals[index] = xyz_of_lab(lab_of(signals[index], white) + nearest.lab, white);
  }
  return signals;
}

Differences summary_of(std::vector<double> differences) {
  if (differences.empty()) return {};
  const auto p99 = differences.begin() + std::ssize(differences) * 99 / 100;
  std::ranges::nth_element(differences, p99);
  return {
      std::reduce(differences.begin(), differences.end()) / static_cast<double>(differences.size()),
      *p99};
}

}  // namespace

Proof prove(const Wall& wall, const Match& match) {
  const Wall bare = applied(applied(uncorrected(wall), match.command),
                            {{"all", "fit_card_curves", Numbers{}}, {"all", "range", "full"}});
  const std::vector<Triple> codes = test_codes();
  std::vector<BeforeAndAfter> lights(match.screens.size());
  tbb::parallel_for(std::size_t{0}, lights.size(), [&](std::size_t index) {
    const MeasuredScreen& screen = match.screens[index];
    lights[index] = {light_for(screen, codes),
                     light_for(screen, signals_for(bare, screen.index, codes))};
  });

  Proof proof{.pairs = pairs_of(wall, match.screens)};
  const auto compare = [&](std::vector<Triple> BeforeAndAfter::* stage,
                           Differences PairProof::* result) {
    std::vector<double> all;
    for (PairProof& pair : proof.pairs) {
      for (std::size_t index = 0; index < kColours; ++index) {
        all.push_back(ciede2000(lab_of((lights[pair.first].*stage)[index], match.gamut.white),
                                lab_of((lights[pair.second].*stage)[index], match.gamut.white)));
      }
      pair.*result = summary_of({all.end() - kColours, all.end()});
    }
    return summary_of(std::move(all));
  };
  proof.before = compare(&BeforeAndAfter::before, &PairProof::before);
  proof.after = compare(&BeforeAndAfter::after, &PairProof::after);
  for (const auto& [before, after] : lights)
    proof.greys.push_back(
        {{before.begin() + kColours, before.end()}, {after.begin() + kColours, after.end()}});
  return proof;
}

}  // namespace mullion
