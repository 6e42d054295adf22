#include <fmt/core.h>
#include <nppcore.h>

#include "bench/npp_chain.h"
#include "speed/gpu_timer.h"
#include "support/atomic_file.h"
#include "support/page.h"

namespace mullion::bench {

namespace {

struct BlurTimes {
  double radius;
  std::array<double, 2> copies;  // Mullion's, then NPP's
};

std::string chart_of(std::span<const BlurTimes> blurs) {
  Plot plot({600, 300}, {0, 0}, {64, 1.05 * blurs.back().copies[1]});
  plot.add_x_ticks(" px");
  plot.add_y_ticks("");
  for (std::size_t series = 0; series < 2; ++series) {
    for (const BlurTimes& blur : blurs) plot.add_point({blur.radius, blur.copies.at(series)});
    plot.stroke(series_colour(series));
    plot.label({56, blurs.back().copies.at(series)}, series == 0 ? "Mullion" : "NPP");
  }
  plot.label({16, blurs.back().copies[1]}, "Time in device copies, against blur radius");
  return plot.svg();
}

}  // namespace

void time_gpu(std::span<const Case> all, const Path& chart) {
  std::vector<BlurTimes> blurs;
  const std::unique_ptr<Backend> backend = make_cuda_backend(TextureRoute::kNone);
  const double copy = speed::gpu_copy_milliseconds(k8K.area());
  fmt::print("GPU: {}; NPP {}.{}; a device copy takes {:.4f} ms\n\n", backend->info().device,
             nppGetLibVersion()->major, nppGetLibVersion()->minor, copy);
  fmt::print(
      "| Case | Mullion, ms | Mullion, copies | NPP, copies | Speed-up |\n|---|---|---|---|---|\n");
  for (const Case& job : all) {
    const double ours = speed::gpu_milliseconds(job.workload, speed::Launches::kFused);
    fmt::print("| {} | {:.3f} | {:.2f} |", job.label, ours, ours / copy);
    if (job.chain != Chain::kNone) {
      const double theirs = npp_milliseconds(job);
      fmt::print(" {:.2f} | {:.1f}× |\n", theirs / copy, theirs / ours);
      if (job.chain == Chain::kColour)
        blurs.push_back({1.0 * job.radius, {ours / copy, theirs / copy}});
    } else {
      fmt::print(" | |\n");
    }
  }
  if (!chart.empty() && !blurs.empty()) write_atomically(chart, chart_of(blurs));
}

}  // namespace mullion::bench
