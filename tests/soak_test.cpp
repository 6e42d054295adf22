// Long runs, by request: docs/unattended.md has the commands and the results.
#include <csignal>
#include <thread>

#include "support/clock.h"
#include "tests/support/clips.h"
#include "tests/support/desktop.h"
#include "tests/support/served_app.h"

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

struct Usage {
  double resident_mib = 0;
  double device_mib = 0;
  double threads = 0;
  double files = 0;
};

Usage usage_of(const ServedApp& app, const Json& status) {
  const auto count = [&](const char* folder) {
    const Path path = fmt::format("/proc/{}/{}", app.process.id(), folder);
    return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator(path)));
  };
  const auto mebibytes = [](const Json& gib) {
    return gib.is_number() ? gib.get<double>() * 1024 : 0;
  };
  return {mebibytes(status["resident_gib"]), mebibytes(status["gpu_memory_gib"]), count("task"),
          count("fd")};
}

/// Opening and closing clips makes each figure flutter, so medians are compared.
Usage median_of(std::span<Usage> samples) {
  Usage median;
  for (const auto figure :
       {&Usage::resident_mib, &Usage::device_mib, &Usage::threads, &Usage::files}) {
    std::vector<Usage> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted, {}, figure);
    median.*figure = sorted[sorted.size() / 2].*figure;
  }
  return median;
}

void disturb(const ServedApp& app, const Json& status, int round) {
  app.put("/screens/1/brightness", 0.5 + round % 50 / 100.0);
  app.put("/screens/2/blur", round % 4);
  app.put("/screens/3/corners", {round % 3, 0, 0, 0, 0, round % 2, 0, 0});
  app.put("/blackout", round % 7 == 0);
  app.put("/pattern", round % 5 == 0 ? "moving-bar" : "");
  app.put("/transport/paused", round % 11 == 0);
  app.post(round % 2 == 0 ? "/transport/next" : "/undo");
  if (round % 3 == 0) app.put("/transport/seconds", 0.5);
  if (round % 13 == 0) app.post(round % 2 == 0 ? "/presets/one/recall" : "/presets/two/recall");
  if (round % 17 == 0) app.post("/save");
  if (round % 25 == 0) app.put("/recording", round % 50 == 0);
  if (status["cuda_problem"] == Json("")) app.put("/backend", round % 6 == 0 ? "cpu" : "cuda");
}

/// `goes_on` is given the frames and the time so far.
void soak(Arguments arguments, Size screen,
          const std::function<bool(std::int64_t, Duration)>& goes_on) {
  const ScratchFolder folder;
  const std::string size = fmt::format("{}x{}", 2 * screen.width, 2 * screen.height);
  for (const char* output :
       {"-c:v libx264 -c:a aac a.mp4", "-c:v mpeg4 -c:a mp2 b.mkv", "-frames:v 1 c.png"})
    ffmpeg(folder,
           fmt::format("-f lavfi -i testsrc2=s={}:d=2 -f lavfi -i sine=d=2 {}", size, output));
  std::string wall =
      "[wall]\nplaylist = ['a.mp4', 'b.mkv', 'c.png']\n[presets]\n"
      "one = ['wall.playlist=[\"a.mp4\", \"c.png\"]']\ntwo = ['wall.playlist=[\"b.mkv\", "
      "\"a.mp4\"]']\n";
  for (int place = 0; place < 4; ++place)
    wall += fmt::format("[[screen]]\nresolution = [{}, {}]\nposition = [{}, {}]\n", screen.width,
                        screen.height, place % 2 * screen.width, place / 2 * screen.height);
  arguments.insert(arguments.end(), {"--wall", folder.write("wall.toml", wall)});
  ServedApp app(arguments, folder.path(), {"DISPLAY=" + test_display()});

  std::vector<Usage> samples;
  const Instant start = Clock::now();
  Json status = app.get("/status");
  for (int round = 0; goes_on(status["frames"], Clock::now() - start); ++round) {
    disturb(app, status, round);
    std::this_thread::sleep_for(40ms);
    status = app.get("/status");
    samples.push_back(usage_of(app, status));
  }
  EXPECT_EQ(app.end(SIGTERM), 0);
  fmt::print("{} frames, {} missed, and {} rounds of edits in {:.0f} s\n", status["frames"].dump(),
             status["missed"].dump(), samples.size(), to_seconds(Clock::now() - start));
  std::array<Usage, 5> fifths;
  for (std::size_t fifth = 0; fifth < fifths.size(); ++fifth) {
    const Usage& usage = fifths.at(fifth) =
        median_of(std::span(samples).subspan(fifth * samples.size() / 5, samples.size() / 5));
    fmt::print("{:7.1f} MiB resident, {:7.1f} MiB on the GPU, {} threads, {} files\n",
               usage.resident_mib, usage.device_mib, usage.threads, usage.files);
  }
  // By the third fifth the undo history is full, and every pool has reached its size.
  const auto& [first, second, before, fourth, after] = fifths;
  EXPECT_LE(after.resident_mib, before.resident_mib * 1.02);
  EXPECT_LE(after.device_mib, before.device_mib * 1.02);
  EXPECT_LE(after.threads, before.threads + 2);
  EXPECT_LE(after.files, before.files + 2);
}

TEST(Soak, DISABLED_AMillionHeadlessFrames) {
  soak({"--headless", "--uncapped"}, {64, 36},
       [](std::int64_t frames, Duration time) { return frames < 1'000'000 || time < 3min; });
}

TEST(Soak, DISABLED_FiveMinutesInWindowsOnCuda) {
  MULLION_REQUIRE_CUDA();
  soak({"--show"}, {960, 540}, [](std::int64_t /*frames*/, Duration time) { return time < 5min; });
}

}  // namespace
}  // namespace mullion::test
