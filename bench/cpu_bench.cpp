#include <fmt/core.h>

#include <oneapi/tbb/task_arena.h>

#include <opencv2/imgproc.hpp>

#include "bench/cases.h"
#include "kernels/cpu/cpu_kernel.h"

namespace mullion::bench {
namespace {

/// GaussianBlur or resize, then transform and LUT, on 8-bit codes.
class OpenCvChain {
 public:
  void run(const Case& job) {
    const Image& image = job.workload.frame->image;
    // OpenCV only reads it.
    cv::Mat frame(image.size().height, image.size().width, CV_8UC4,
                  const_cast<Rgba8*>(image.row(0)));
    if (job.chain == Chain::kCubic) {
      cv::resize(frame, filtered_, {k8K.width, k8K.height}, 0, 0, cv::INTER_CUBIC);
      frame = filtered_;
    }
    const int taps = 2 * job.radius + 1;
    if (job.radius > 0) {
      cv::GaussianBlur(frame, filtered_, {taps, taps}, job.sigma(), 0, cv::BORDER_REPLICATE);
      frame = filtered_;
    }
    for (std::size_t screen = 0; screen < outputs_.size(); ++screen) {
      const auto [left, top] = corner_of(screen);
      const cv::Mat source = frame({left, top, k4K.width, k4K.height});
      correct(source, job.workload.plan.screens[screen].trim.gain, outputs_.at(screen));
    }
  }

 private:
  /// cv::transform has no threads of its own. Thin stripes also keep its result in cache.
  void correct(const cv::Mat& source, const Rgb<float>& gain, cv::Mat& output) const {
    constexpr int kStripeRows = 8;
    output.create(source.size(), source.type());
    const cv::Matx44f matrix = cv::Matx44f::diag({gain.r, gain.g, gain.b, 1});
    cv::parallel_for_({0, source.rows / kStripeRows}, [&](const cv::Range& stripes) {
      for (int stripe = stripes.start; stripe < stripes.end; ++stripe) {
        const cv::Range rows(stripe * kStripeRows, (stripe + 1) * kStripeRows);
        cv::Mat part = output.rowRange(rows);
        cv::transform(source.rowRange(rows), part, matrix);
        cv::LUT(part, curve_, part);
      }
    });
  }

  cv::Mat filtered_;
  std::array<cv::Mat, 4> outputs_;
  std::array<unsigned char, 256> curve_ = peer_curve();
};

}  // namespace

void time_cpu(std::span<const Case> all) {
  const std::unique_ptr<Backend> backend = make_cpu_backend();
  fmt::print("CPU: {}; OpenCV {}, {} threads\n\n", backend->info().device, cv::getVersionString(),
             cv::getNumThreads());
  fmt::print("| Case | Mullion, ms | OpenCV, ms | Speed-up |\n|---|---|---|---|\n");
  OpenCvChain chain;
  for (const Case& job : all) {
    const double ours = speed::milliseconds_on(*backend, job.workload);
    fmt::print("| {} | {:.1f} |", job.label, ours);
    if (job.chain == Chain::kColour || job.chain == Chain::kCubic) {
      const double theirs = speed::milliseconds_for([&] { chain.run(job); });
      fmt::print(" {:.1f} | {:.1f}× |\n", theirs, theirs / ours);
    } else {
      fmt::print(" | |\n");
    }
  }

  fmt::print("\n| Threads | Colour only, ms | Radius 8, ms |\n|---|---|---|\n");
  const std::vector<Case> scaling = cases("^(Colour only|Radius 8)$");
  for (int threads = 1; threads <= cpu::thread_count(); threads *= 2) {
    tbb::task_arena(threads).execute([&] {
      fmt::print("| {} | {:.1f} | {:.1f} |\n", threads,
                 speed::milliseconds_on(*backend, scaling[0].workload),
                 speed::milliseconds_on(*backend, scaling[1].workload));
    });
  }
}

}  // namespace mullion::bench
