// The ways from a back end into OpenGL's textures, and what happens when CUDA dies on one.
#include <glad/gl.h>

#include <cstdlib>

#include "engine/engine.h"
#include "media/patterns.h"
#include "tests/support/desktop.h"
#include "tests/support/reference.h"

#ifdef MULLION_HAS_CUDA
#include "kernels/cuda/fused_kernel.h"
#include "kernels/cuda/resources.h"
#endif

namespace mullion::test {
namespace {

Image read_back(const TextureSet& set, std::size_t screen) {
  Image image(set.textures[screen].size());
  set.written.wait_on_cpu();
  glBindTexture(GL_TEXTURE_2D, set.textures[screen].name());
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.row(0));
  glBindTexture(GL_TEXTURE_2D, 0);
  return image;
}

class Textures : public ::testing::Test {
 protected:
  Textures() { ::setenv("DISPLAY", test_display().c_str(), /*replace=*/1); }

  /// Runs an engine, and checks its textures from another context, as a presenter would.
  void expect_right_pictures(const BackendPair::Factory& make_cuda,
                             const std::function<void(const Engine&)>& midway) {
    Display display;
    const Window reader = display.make_window("reader", {1, 1});
    const CurrentContext context(reader.get());
    Engine engine({.display = &display, .make_cuda = make_cuda});
    Wall wall = make_grid({2, 1}, {131, 67});
    Frame pattern;
    find_pattern("bars").make(lay_out(wall), 60)->next(pattern);
    Scene scene{.player = play_pattern("bars", lay_out(wall), 60), .uncapped = true};
    for (const char* edit : {"2.blur=3", "2.gain=[1, 0.5, 0.2]"}) {
      wall = with(wall, {edit});
      scene.wall = std::make_shared<BakedWall>(wall);
      engine.show(scene);
      const std::int64_t enough = engine.status().frames + 10;
      ASSERT_TRUE(eventually([&] { return engine.status().frames > enough; }));
      EXPECT_EQ(Reference(pattern.image, wall, 1).check(read_back(*display.queue().latest(), 1)),
                "");
      if (!std::exchange(is_past_midway_, true)) midway(engine);
    }
    status = engine.status();
  }

  EngineStatus status;

 private:
  bool is_past_midway_ = false;
};

TEST_F(Textures, AHeldSetIsNeverWrittenAgain) {
  const Display display;
  const CurrentContext context(display.output_context());
  const std::array sizes{Size{4, 4}};
  TextureRing ring;
  const std::array held{ring.acquire(sizes), ring.acquire(sizes), ring.acquire(sizes)};
  const TextureSet* spare = ring.acquire(sizes).get();
  for (const auto& set : held) EXPECT_NE(spare, set.get());
  EXPECT_EQ(ring.acquire(sizes).get(), spare);
}

TEST_F(Textures, FourWindowsThatWaitForRefreshAllGetEveryFrameWhileThePanelStalls) {
  constexpr int kFrames = 90;
  const Duration period = from_seconds(1 / 60.0);
  Display display;
  Engine engine({.display = &display, .frame_limit = kFrames});
  std::array<std::vector<std::uint64_t>, 4> shown;
  std::array<std::optional<PresentQueue::Seat>, 4> seats;
  std::vector<std::jthread> windows;
  for (auto& pictures : shown) {
    PresentQueue::Seat& seat = seats.at(windows.size()).emplace(display.queue(), true);
    windows.emplace_back([&seat, &pictures, period](const std::stop_token& stop) {
      while (auto request = seat.next(stop)) {
        if (request->textures) pictures.push_back(request->textures->picture);
        std::this_thread::sleep_until(
            Instant(period * (Clock::now().time_since_epoch() / period + 1)));
        request.reset();
        seat.done();
      }
    });
  }
  const auto wall = std::make_shared<BakedWall>(make_grid({2, 2}, {16, 16}));
  engine.show(
      {.wall = wall, .player = play_pattern("moving-bar", wall->layout(), 60), .uncapped = false});
  ASSERT_TRUE(eventually([&] { return engine.status().frames > 10; }));
  {
    const auto held = display.queue().latest();
    const std::uint64_t picture = held->picture;
    const std::int64_t after_200_ms = engine.status().frames + 12;
    EXPECT_TRUE(eventually([&] { return engine.status().frames >= after_200_ms; }));
    EXPECT_EQ(held->picture, picture);
  }
  ASSERT_TRUE(eventually([&] { return engine.has_finished(); }));
  windows.clear();
  EXPECT_EQ(shown[0].size(), kFrames);
  EXPECT_THAT(shown, ::testing::Each(shown[0]));
  EXPECT_EQ(engine.status().pacing, Pacing::kVsync);
  // Were the windows to wait in turn, no frame at all would come one refresh after the last.
  EXPECT_GT(std::ranges::count(engine.history().latest(), 0, &FrameRecord::missed), kFrames / 2);
}

TEST_F(Textures, ComeFromTheCpu) {
  expect_right_pictures(nullptr, [](const Engine&) {});
  EXPECT_EQ(status.active, BackendKind::kCpu);
}

TEST_F(Textures, ComeFromCudaThroughInterop) {
  MULLION_REQUIRE_CUDA();
  expect_right_pictures([] { return make_cuda_backend(TextureRoute::kInterop); },
                        [](const Engine&) {});
  EXPECT_EQ(status.active, BackendKind::kCuda);
  if (status.active_backend().route != "CUDA/OpenGL interop")
    GTEST_SKIP() << status.active_backend().route;
}

TEST_F(Textures, ComeFromCudaThroughACopyBack) {
  MULLION_REQUIRE_CUDA();
  expect_right_pictures([] { return make_cuda_backend(TextureRoute::kCopyBack); },
                        [](const Engine&) {});
  EXPECT_EQ(status.active_backend().route, "copy back");
}

#ifdef MULLION_HAS_CUDA
/// A kernel that reads from nowhere ends CUDA for the whole process.
void ruin_cuda(const Engine& engine) {
  const cuda::DeviceOutput output({8, 8});
  const ScreenConstants screen{.size = {8, 8}};
  const cudaSurfaceObject_t surface = output.surface();
  const ContentView nowhere{.shape = {.size = {8, 8}}};
  cuda::render({&nowhere, 1}, {&screen, 1}, {&surface, 1}, nullptr);
  EXPECT_NE(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_TRUE(eventually([&] { return !engine.status().cuda; }));
}

// Run only on request: the real fault can leave OpenGL crawling for every later program.
TEST_F(Textures, DISABLED_KeepComingFromTheCpuAfterAFatalCudaError) {
  MULLION_REQUIRE_CUDA();
  ::setenv("MULLION_TEST_DISPLAY", test_display().c_str(), /*replace=*/1);
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // in a process of its own
  const auto survive = [this] {
    expect_right_pictures([] { return make_cuda_backend(TextureRoute::kInterop); }, ruin_cuda);
    std::_Exit(HasFailure() || status.active != BackendKind::kCpu ? 1 : 0);
  };
  EXPECT_EXIT(survive(), ::testing::ExitedWithCode(0), "the CPU has taken over");
}
#endif

}  // namespace
}  // namespace mullion::test
