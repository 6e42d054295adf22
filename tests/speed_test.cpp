// What the benchmark times is the real work. How long that takes is not for a test to say.
#include "speed/workload.h"
#include "tests/support/process.h"

#ifdef MULLION_HAS_CUDA
#include "kernels/cuda/resources.h"
#include "kernels/cuda/stepwise.h"
#include "render/device_tables.h"
#endif

namespace mullion::test {
namespace {

TEST(Bench, TimesTheWallThatItIsGiven) {
  Process bench(
      mullion_with({"bench", "--grid", "3x1", "--screen-size", "96x54", "--backend", "cpu"}), ".",
      {"DISPLAY=", "WAYLAND_DISPLAY="});
  ASSERT_EQ(bench.wait(), 0) << bench.output();
  EXPECT_THAT(bench.output(), HasSubstr("288x54 content"));
  EXPECT_THAT(bench.output(), ::testing::ContainsRegex("Blur of radius 32 +[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(bench.output(), HasSubstr("in main memory"));
}

TEST(Bench, ScreensFarApartNeedNoHugeFrame) {
  EXPECT_EQ(
      speed::best_content_size(with(make_grid({2, 1}, {64, 64}), {"2.position=[20000, 20000]"})),
      (Size{128, 128}));
}

#ifdef MULLION_HAS_CUDA
TEST(Bench, TheUnfusedStepsGiveTheFusedPicture) {
  MULLION_REQUIRE_CUDA();
  const std::unique_ptr<Backend> backend = make_cuda_backend(TextureRoute::kNone);
  const Wall wall = with(speed::standard_wall({3, 1}, {101, 57}, -20),
                         {"1.blur=2.5", "2.sharpen=0.5", "3.gamma=1.2"});
  for (const Format format : {Format::kRgba8, Format::kYuv8}) {
    const speed::Workload workload(wall,
                                   speed::make_frame({263, 57}, format, speed::Pixels::kPicture));
    backend->render(workload.job());
    const std::span<const Image> fused = backend->pictures();

    ContentBuffer content;
    cuda::copy_content(workload.frame->view(), content, cuda::device_memory(), nullptr);
    DeviceTables tables;
    const std::span<const ScreenConstants> screens = tables.update(workload.plan, nullptr);
    cuda::StepwiseRenderer stepwise;
    for (std::size_t index = 0; index < screens.size(); ++index) {
      const cuda::DeviceOutput output(screens[index].size);
      stepwise.render({&content.view(), 1}, screens.subspan(index, 1), std::array{output.surface()},
                      nullptr);
      Image unfused(output.size());
      output.download(unfused, nullptr);
      cudaDeviceSynchronize();
      EXPECT_LE(largest_difference(unfused, fused[index]), 1) << index;
    }
  }
}
#endif

}  // namespace
}  // namespace mullion::test
