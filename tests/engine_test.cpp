#include "engine/engine.h"

#include <cstdlib>
#include <new>

#include "tests/support/helpers.h"

namespace {

std::atomic<long> allocations = 0;
thread_local bool is_uncounted = false;

}  // namespace

// Counts what every other thread allocates, for the test that frames allocate nothing. A sanitizer
// has these to itself.
#ifndef MULLION_SANITIZED
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  if (!is_uncounted) ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
  if (!is_uncounted) ++allocations;
  if (void* memory = std::aligned_alloc(static_cast<std::size_t>(alignment), bytes)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

#endif

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

/// Stands in for CUDA. It renders on the CPU, claims fixed times, and fails when told to.
class FakeGpu final : public Backend {
 public:
  explicit FakeGpu(int working_jobs) : working_jobs_(working_jobs) {}

  [[nodiscard]] const BackendInfo& info() const override { return info_; }
  std::uint64_t render(const RenderJob& job) override {
    if (working_jobs_-- == 0) throw std::runtime_error("the card fell off the bus");
    return cpu_->render(job);
  }
  StageTimes finish(std::uint64_t /*ticket*/) override {
    if (fails_late && working_jobs_ == 0) throw std::runtime_error("the card fell off the bus");
    if (!stall || ++finished_ != 3) return {3, 1, 2};
    std::this_thread::sleep_for(400ms);
    return *stall;
  }
  /// One channel of one pixel is 4 codes off.
  std::span<const Image> pictures() override {
    pictures_.clear();
    std::ranges::transform(cpu_->pictures(), std::back_inserter(pictures_), copy_of);
    pictures_.back().pixels().back() ^= 0x040000U;
    return pictures_;
  }

  bool fails_late = false;          // as a real fault does, once the job has run
  std::optional<StageTimes> stall;  // the third job takes 400 ms, and claims these times

 private:
  int working_jobs_;
  int finished_ = 0;
  std::vector<Image> pictures_;
  BackendInfo info_{.kind = BackendKind::kCuda, .device = "fake"};
  std::unique_ptr<Backend> cpu_ = make_cpu_backend();
};

EngineOptions with_fake_gpu(int working_jobs = -1) {
  return {.make_cuda = [working_jobs] { return std::make_unique<FakeGpu>(working_jobs); }};
}

Scene small_scene(std::string_view pattern = "moving-bar") {
  Scene scene{.wall = std::make_shared<BakedWall>(
                  with(make_grid({2, 2}, {64, 32}), {"1.blur=2", "2.gamma=1.2"})),
              .uncapped = true,  // so that every frame is rendered, new or not
              .refresh_rate = 1000};
  scene.player = play_pattern(pattern, scene.wall->layout(), 1000);
  return scene;
}

bool reaches(const Engine& engine, std::int64_t frames) {
  return eventually([&] { return engine.status().frames >= frames; });
}

TEST(Engine, RecordsEveryFrameUpToItsLimit) {
  Engine engine({.frame_limit = 25});
  engine.show(small_scene());
  ASSERT_TRUE(eventually([&] { return engine.has_finished(); }));
  const std::vector<FrameRecord> records = engine.history().latest();
  ASSERT_EQ(records.size(), 25U);
  for (std::size_t index = 1; index < records.size(); ++index) {
    const FrameRecord& record = records[index];
    EXPECT_EQ(record.frame, index);
    EXPECT_GT(record.process_ms, 0);
    EXPECT_NEAR(record.frametime_ms,
                static_cast<double>(record.monotonic_ns - records[index - 1].monotonic_ns) / 1e6,
                1e-3);
    EXPECT_EQ(record.dropped, std::max<std::int64_t>(
                                  record.content_frame - records[index - 1].content_frame - 1, 0));
  }
}

TEST(Engine, AStillIsRenderedOnceUnlessTheRunIsUncapped) {
  for (const bool uncapped : {false, true}) {
    Engine engine({.frame_limit = 10});
    Scene scene = small_scene("bars");
    scene.uncapped = uncapped;
    engine.show(scene);
    ASSERT_TRUE(eventually([&] { return engine.has_finished(); }));
    EXPECT_EQ(
        std::ranges::count_if(engine.history().latest(),
                              [](const FrameRecord& record) { return record.process_ms >= 0; }),
        uncapped ? 10 : 1);
  }
}

TEST(Engine, TogglesAtTheNextFrameBothWays) {
  Engine engine(with_fake_gpu());
  Scene scene = small_scene();
  for (const BackendKind backend : {BackendKind::kCuda, BackendKind::kCpu, BackendKind::kCuda}) {
    scene.backend = backend;
    engine.show(scene);
    const std::int64_t under_way = engine.status().frames;  // this one may have the old scene
    ASSERT_TRUE(reaches(engine, under_way + 5));
    EXPECT_EQ(engine.history().latest().at(static_cast<std::size_t>(under_way + 1)).backend,
              backend);
  }
}

TEST(Stutter, TheFrameThatOversleepsCarriesTheMiss) {
  const Instant start = Clock::now();
  Pacer pacer(start);
  pacer.schedule(start, Pacing::kTimer, 10ms);
  EXPECT_EQ(pacer.catch_up(start + 9ms, 10ms), 0);
  EXPECT_EQ(pacer.catch_up(start + 35ms, 10ms), 3);
  EXPECT_EQ(pacer.schedule(start + 36ms, Pacing::kTimer, 10ms).missed, 0);
}

/// What was late in eight frames at 10 Hz, which is slow enough that nothing else is.
std::vector<Late> late_stages(EngineOptions options, std::shared_ptr<Player> player = nullptr) {
  options.frame_limit = 8;
  Engine engine(options);
  Scene scene = small_scene();
  scene.uncapped = false;
  scene.refresh_rate = 10;
  if (player) scene.player = std::move(player);
  engine.show(scene);
  EXPECT_TRUE(eventually([&] { return engine.has_finished(); }));
  std::vector<Late> stages;
  for (const FrameRecord& record : engine.history().latest()) {
    EXPECT_TRUE(record.missed == 0 || record.late != Late::kNothing);
    if (record.late != Late::kNothing) stages.push_back(record.late);
  }
  return stages;
}

TEST(Stutter, NamesTheStageOfAJobThatHeldUpALaterFrame) {
  for (const auto& [times, late] : {std::pair{StageTimes{398, 1, 1}, Late::kUpload},
                                    std::pair{StageTimes{1, 398, 1}, Late::kProcess},
                                    std::pair{StageTimes{1, 1, 398}, Late::kPresent}}) {
    const auto make_gpu = [stall = times] {
      auto gpu = std::make_unique<FakeGpu>(-1);
      gpu->stall = stall;
      return gpu;
    };
    EXPECT_THAT(late_stages({.make_cuda = make_gpu}), ::testing::Contains(late));
  }
}

TEST(Stutter, NamesPresentWhereThePictureWasReady) {
  const auto hold_up = [turn = 0]() mutable {
    if (++turn == 3) std::this_thread::sleep_for(400ms);
  };
  EXPECT_THAT(late_stages({.heartbeat = hold_up}), ::testing::Contains(Late::kPresent));
}

TEST(Stutter, NamesDecodeWhereTheContentWasNotReady) {
  class Slow final : public Animation {
    using Animation::Animation;
    void draw(Frame& frame) override {
      frame.canvas({1, 1});
      if (frame.index == 2) std::this_thread::sleep_for(450ms);
    }
  };
  const auto player = std::make_shared<Player>(
      make_programme("slow", [] { return std::make_unique<Slow>(10); }), PlayerOptions{});
  ASSERT_TRUE(player->has_started(30s));
  EXPECT_THAT(late_stages({}, player), ::testing::Contains(Late::kDecode));
}

TEST(Engine, TheCpuTakesOverTheVeryFrameOnWhichCudaFails) {
  EngineOptions options = with_fake_gpu(5);
  options.frame_limit = 10;
  Engine engine(options);
  engine.show(small_scene());
  ASSERT_TRUE(eventually([&] { return engine.has_finished(); }));
  const std::vector<FrameRecord> records = engine.history().latest();
  ASSERT_EQ(records.size(), 10U);
  EXPECT_EQ(records[4].backend, BackendKind::kCuda);
  EXPECT_EQ(records[5].backend, BackendKind::kCpu);
  EXPECT_GT(records[5].process_ms, 0);
  EXPECT_THAT(engine.status().cuda_problem, HasSubstr("fell off the bus"));
  EXPECT_TRUE(engine.status().has_lost_cuda);
}

TEST(Engine, TheCpuTakesOverWhenAFaultShowsOnlyAfterTheJob) {
  Engine engine({.make_cuda = [] {
    auto gpu = std::make_unique<FakeGpu>(5);
    gpu->fails_late = true;
    return gpu;
  }});
  engine.show(small_scene());
  ASSERT_TRUE(reaches(engine, 12));
  EXPECT_EQ(engine.history().latest().at(5).backend, BackendKind::kCpu);
  EXPECT_THAT(engine.status().cuda_problem, HasSubstr("fell off the bus"));
}

TEST(Engine, MissingCudaIsAnErrorOnlyWhereItWasAskedFor) {
  EngineOptions options{.make_cuda = []() -> std::unique_ptr<Backend> { throw Error("no card"); }};
  EXPECT_EQ(Engine(options).status().cuda_problem, "no card");
  options.backend = BackendChoice::kCuda;
  EXPECT_EQ(error_from([&] { const Engine engine(options); }), "CUDA cannot run: no card");
}

TEST(Engine, ComparesEqualFramesOnBothBackEnds) {
  Engine engine(with_fake_gpu());
  Scene scene = small_scene();
  scene.comparisons_asked = 1;
  engine.show(scene);
  ASSERT_TRUE(eventually([&] { return engine.status().comparison.has_value(); }));
  engine.stop();
  const ComparisonResult result = engine.status().comparison.value_or(ComparisonResult{});
  EXPECT_EQ(result.cuda.kernel_ms, 1);
  EXPECT_EQ(result.cuda.with_transfers_ms, 6);
  EXPECT_GT(result.cpu.kernel_ms, 0);
  EXPECT_EQ(result.largest_difference, 4);
  const std::vector<FrameRecord> records = engine.history().latest();
  EXPECT_EQ(std::ranges::count(records, BackendKind::kCpu, &FrameRecord::backend), 70);
  EXPECT_EQ(records.at(1).content_frame, records.at(140).content_frame);
}

void expect_no_allocations(const EngineOptions& options) {
  is_uncounted = true;
  Engine engine(options);
  engine.show(small_scene());
  // Pools and workers' scratch memory settle at some point. From then on, nothing may allocate.
  EXPECT_TRUE(eventually([&] {
    const long before = allocations;
    return reaches(engine, engine.status().frames + 200) && allocations == before;
  }));
}

TEST(Engine, AllocatesNothingPerFrame) {
#ifdef MULLION_SANITIZED
  GTEST_SKIP() << "allocations cannot be counted under a sanitizer";
#endif
  expect_no_allocations({});
}

TEST(Engine, AllocatesNothingPerFrameOnCuda) {
  MULLION_REQUIRE_CUDA();
  expect_no_allocations({.make_cuda = [] { return make_cuda_backend(TextureRoute::kNone); }});
}

constexpr Duration kPeriod = 10ms;

TEST(Pacer, HoldsTheGridThroughJitterAndCountsWhatItMisses) {
  const Instant start;
  Pacer pacer(start);
  pacer.schedule(start, Pacing::kTimer, kPeriod);
  EXPECT_EQ(pacer.schedule(start + 3ms, Pacing::kTimer, kPeriod).release, start + 10ms);
  const Pacer::Slot late = pacer.schedule(start + 24ms, Pacing::kTimer, kPeriod);
  EXPECT_EQ(late.release, start + 24ms);
  EXPECT_EQ(late.missed, 0);
  EXPECT_EQ(pacer.next_moment(), start + 30ms);
  EXPECT_EQ(pacer.schedule(start + 55ms, Pacing::kTimer, kPeriod).missed, 2);
  EXPECT_EQ(pacer.next_moment(), start + 60ms);
}

TEST(Pacer, FollowsADisplayThatIsOffItsStatedRate) {
  for (const Duration real_period : {9990us, 10010us}) {
    Instant now;
    Pacer pacer(now);
    for (int frame = 0; frame < 5000; ++frame) {
      now += real_period;
      ASSERT_EQ(pacer.schedule(now, Pacing::kVsync, kPeriod).release, now);
      ASSERT_LE(std::chrono::abs(pacer.next_moment() - now), 2 * kPeriod);
    }
  }
  EXPECT_EQ(refreshes_skipped(12ms, kPeriod), 0);
  EXPECT_EQ(refreshes_skipped(29ms, kPeriod), 2);
}

TEST(PresentQueue, EveryWindowShowsEveryFrameUntilOneStalls) {
  PresentQueue queue;
  EXPECT_FALSE(queue.wait_until_shown().has_value());
  std::array<std::vector<std::uint64_t>, 3> shown;
  std::atomic<int> seated = 0;
  {
    std::vector<std::jthread> windows;
    for (std::vector<std::uint64_t>& pictures : shown) {
      windows.emplace_back([&](const std::stop_token& stop) {
        PresentQueue::Seat seat(queue, true);
        ++seated;
        while (const auto request = seat.next(stop)) {
          pictures.push_back(request->textures->picture);
          if (&pictures != shown.data() || pictures.back() < 3) seat.done();
        }
      });
    }
    ASSERT_TRUE(eventually([&] { return seated == 3; }));
    for (std::uint64_t picture = 1; picture <= 3; ++picture) {
      queue.publish({std::make_shared<TextureSet>(TextureSet{.picture = picture})});
      EXPECT_TRUE(queue.wait_until_shown().value_or(PresentQueue::Outcome{}).waits_for_refresh);
    }
  }
  EXPECT_THAT(shown, ::testing::Each(::testing::ElementsAre(1, 2, 3)));
}

}  // namespace
}  // namespace mullion::test
