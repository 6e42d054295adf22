#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "telemetry/frame_log.h"
#include "telemetry/report.h"
#include "tests/support/helpers.h"

namespace mullion::test {
namespace {

std::vector<FrameRecord> frames_of(int count, float milliseconds, BackendKind backend) {
  return std::vector<FrameRecord>(static_cast<std::size_t>(count),
                                  {.frametime_ms = milliseconds, .backend = backend});
}

TEST(Statistics, FollowTheirDefinitions) {
  std::vector<FrameRecord> frames;
  for (int ms = 2000; ms >= 1; --ms)
    frames.push_back({.frametime_ms = static_cast<float>(ms), .missed = ms % 2});
  frames[0].process_ms = 1;
  frames[1].process_ms = 2;
  const Statistics result = summarise(frames);
  EXPECT_NEAR(result.average_fps, 1000 / 1000.5, 1e-9);
  EXPECT_EQ(result.median_ms, 1000);
  EXPECT_EQ(result.p99_ms, 1980);
  EXPECT_EQ(result.p999_ms, 1998);
  EXPECT_EQ(result.low_1_fps, 1000.0 / 1981);   // index 19, slowest first
  EXPECT_EQ(result.low_01_fps, 1000.0 / 1999);  // index 1
  EXPECT_EQ(result.missed, 1000);
  EXPECT_EQ(result.stage_ms[1], std::nullopt);
  EXPECT_EQ(result.stage_ms[2], 1.5);
}

TEST(Statistics, SetWarmUpApartAfterEachChangeOfBackEnd) {
  std::vector<FrameRecord> frames = frames_of(200, 1, BackendKind::kCuda);
  std::ranges::copy(frames_of(40, 1, BackendKind::kCpu), std::back_inserter(frames));
  std::ranges::copy(frames_of(200, 1, BackendKind::kCuda), std::back_inserter(frames));
  const auto groups = split_by_backend(frames);
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].warm_up.size(), 60U);
  EXPECT_EQ(groups[0].steady.size(), 340U);
  EXPECT_EQ(groups[1].warm_up.size(), 10U);
}

class Recording : public ::testing::Test {
 protected:
  static constexpr FrameRecord kRecord{.frame = 7,
                                       .content_frame = 3,
                                       .monotonic_ns = 5000,
                                       .frametime_ms = 20,
                                       .decode_ms = 1,
                                       .upload_ms = 2,
                                       .process_ms = 3,
                                       .interop_ms = 4,
                                       .missed = 1,
                                       .dropped = 2,
                                       .backend = BackendKind::kCuda,
                                       .late = Late::kProcess};
  ScratchFolder folder;
  SystemMonitor monitor{""};
};

TEST_F(Recording, HasMangoHudsLayoutAndReachesTheDiskWhileItRuns) {
  FrameLog log(folder / "run.csv", monitor);
  log.add(kRecord);
  ASSERT_TRUE(eventually([&] { return log.rows_written() == 1; }));
  EXPECT_THAT(folder.read("run.csv"),
              ::testing::MatchesRegex(
                  "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n([^,\n]*,){6}[^,\n]*\n"
                  "fps,frametime,cpu_load,gpu_load,gpu_temp,gpu_core_clock,gpu_vram_used,gpu_power,"
                  "process_rss,elapsed,"
                  "frame,content_frame,backend,decode_ms,upload_ms,process_ms,interop_ms,present_"
                  "ms,missed,dropped,monotonic_ns,late,show_ns\n"
                  "50.00,20.0000,([0-9.]*,){7}0,7,3,cuda,1.0000,2.0000,3.0000,4.0000,,1,2,5000,"
                  "process,\n"));
}

TEST_F(Recording, RotatesAndRemovesOnlyItsOwnOldestParts) {
  folder.write("run-2.csv", "an earlier recording");
  FrameLog log(folder / "run.csv", monitor, {.rows = 10, .parts = 3});
  log.describe({{"pacing", "timer"}});
  for (int frame = 0; frame < 45; ++frame) {
    FrameRecord record = kRecord;
    record.frame = frame;
    log.add(record);
  }
  log.close();
  EXPECT_EQ(log.rows_written(), 45U);
  for (const char* gone : {"run.csv", "run.csv.json", "run-3.csv"})
    EXPECT_FALSE(is_present(folder / gone));
  EXPECT_EQ(folder.read("run-2.csv"), "an earlier recording");
  std::int64_t next = 20;
  for (const char* part : {"run-4.csv", "run-5.csv", "run-6.csv"}) {
    const RecordedRun run = read_log(folder / part);
    EXPECT_EQ(run.setup.value_or(SetupFile{}).at_start.at("pacing"), "timer");
    for (const FrameRecord& record : run.frames) EXPECT_EQ(record.frame, next++);
  }
  EXPECT_EQ(next, 45);
}

TEST_F(Recording, RotationKeepsFileThatReplacedPart) {
  FrameLog log(folder / "run.csv", monitor, {.rows = 10, .parts = 2});
  for (int frame = 0; frame < 15; ++frame) log.add(kRecord);
  ASSERT_TRUE(eventually([&] { return log.rows_written() == 15; }));
  folder.write("run.csv", "edited by the user");
  for (int frame = 0; frame < 20; ++frame) log.add(kRecord);
  log.close();
  EXPECT_EQ(folder.read("run.csv"), "edited by the user");
  EXPECT_FALSE(is_present(folder / "run-2.csv"));
}

TEST_F(Recording, AReportNamesTheLateStageOfEachFrame) {
  const RecordedRun run =
      read_log(folder.write("run.csv",
                            "frame,frametime,backend,missed,dropped,late\n7,20,cpu,0,0,\n8,60,cpu,"
                            "2,0,Upload\n9,20,cpu,0,3,decode\n"));
  const Report report = make_report({&run, 1});
  for (const std::string& text : {to_text(report), to_html(report, {&run, 1})}) {
    EXPECT_THAT(text,
                HasSubstr("frame 8 at 0.08 s, upload: 2 refreshes missed, 60.0 ms between frames"));
    EXPECT_THAT(text, HasSubstr("frame 9 at 0.10 s, decode: the content was not ready, 3 dropped"));
  }
}

TEST_F(Recording, NeverOverwritesALogOrASetUp) {
  folder.write("run.csv", "first");
  folder.write("run-2.csv.json", "second");
  EXPECT_EQ(FrameLog(folder / "run.csv", monitor).path(), folder / "run-3.csv");
  EXPECT_EQ(folder.read("run.csv"), "first");
}

TEST_F(Recording, NotesWhatChangedBesideTheLog) {
  FrameLog log(folder / "run.csv", monitor);
  log.add(kRecord);
  for (const char* pacing : {"vsync", "uncapped"})
    log.describe({{"content", "\"展\xff"}, {"pacing", pacing}});
  log.close();
  const SetupFile setup = read_setup(folder / "run.csv.json");
  EXPECT_EQ(setup.at_start, (mullion::Setup{{"content", "\"展\ufffd"}, {"pacing", "vsync"}}));
  EXPECT_EQ(setup.changed, (mullion::Setup{{"pacing", "uncapped"}}));
}

TEST_F(Recording, KeepsWholeRowsOnAFullDiskAndGoesOnWhenThereIsRoom) {
  FrameLog log(folder / "run.csv", monitor);
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{2000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &full);
  for (int row = 0; row < 100; ++row) log.add(kRecord);
  const bool has_tried_all =
      eventually([&] { return log.rows_written() + log.rows_lost() == 100; });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  ASSERT_TRUE(has_tried_all);
  const std::size_t before = log.rows_written();
  EXPECT_GT(before, 0U);
  EXPECT_GT(log.rows_lost(), 0U);
  log.add(kRecord);
  log.close();
  EXPECT_EQ(read_log(log.path()).frames.size(), before + 1);
}

class Logs : public ::testing::Test {
 protected:
  [[nodiscard]] std::string summary_of(std::string_view text) const {
    std::string summary;
    for (const FrameRecord& frame : read_log(folder.write("log.csv", text)).frames) {
      summary += fmt::format("{} {} {};", frame.frametime_ms, name_of(frame.backend), frame.missed);
    }
    return summary;
  }

  ScratchFolder folder;
};

TEST_F(Logs, ReadTheSameAfterASpreadsheet) {
  for (const char* text :
       {"os,cpu\nLinux,x\nfps,frametime,backend,missed\n1,16.5,cpu,0\n1,33.25,cuda,1\n",
        "\xef\xbb\xbf"
        "FrameTime,Backend,MISSED\r\n16.5,CPU,0\r\n\r\n,,\r\n33.25,Cuda,1",
        "My run\n\nmissed;backend;frametime;\n0;cpu;16,5;\n1;cuda;33,25;\n",
        "frametime\tbackend\tmissed\r16.5\tcpu\t0\r33.25\tcuda\t1\r",
        "\"frametime\", \"backend\", \"missed\"\n\"16,5\", cpu, 0\n\"33,25\", cuda, 1\n",
        "frametime,backend,missed\n16.5,cpu,0\n33.25,cuda,1\n16.1,c"}) {
    EXPECT_EQ(summary_of(text), "16.5 cpu 0;33.25 cuda 1;") << text;
  }
}

TEST_F(Logs, NameTheLineAndTheCause) {
  const auto error_in = [this](std::string_view text) {
    return error_from([&] { static_cast<void>(summary_of(text)); });
  };
  EXPECT_THAT(error_in("fps,frametime\n1,2\n1,fast\n"),
              HasSubstr("log.csv:3: frametime must be a number"));
  EXPECT_THAT(error_in("fps,frametime\n1,nan\n"),
              HasSubstr("log.csv:2: frametime must be a number"));
  EXPECT_THAT(error_in("fps,frametime\n60,1,16,6\n"),
              HasSubstr("log.csv:2: 4 cells under 2 column names"));
  EXPECT_THAT(error_in("fps,frametime\n"), HasSubstr("the log has no frames"));
  EXPECT_THAT(error_in("a,b\n1,2\n"), HasSubstr("not a frame log"));
}

TEST(Report, SaysWhereSetUpsDifferAndWhereVsyncWasTheLimit) {
  const auto setup = [](const char* pacing, const char* wall) {
    return SetupFile{{{"pacing", pacing}, {"refresh_hz", "60"}, {"wall", wall}}};
  };
  const std::vector<RecordedRun> runs{{"<b>.csv", frames_of(200, 16.667F, BackendKind::kCpu),
                                       setup("vsync", "[[screen]]\nblur = 2\n")},
                                      {"fast.csv", frames_of(200, 2, BackendKind::kCuda),
                                       setup("uncapped", "[[screen]]\nblur = 3\n")}};
  const Report report = make_report(runs);
  const std::string text = to_text(report);
  EXPECT_THAT(
      text, ::testing::ContainsRegex("average fps +60.0 +500.0\nagainst the first +1.00x +8.33x"));
  EXPECT_THAT(text, HasSubstr("<b>.csv (cpu): vsync at 60 Hz was the limit"));
  EXPECT_THAT(text, Not(HasSubstr("fast.csv (cuda)")));
  EXPECT_THAT(text, HasSubstr("differ in wall: <b>.csv has blur = 2, and fast.csv has blur = 3."));

  const std::string html = to_html(report, runs);
  EXPECT_THAT(html, HasSubstr("&lt;b&gt;.csv"));
  EXPECT_THAT(html, ::testing::ContainsRegex("<path [^>]*stroke=\"[^\"]"));
  EXPECT_THAT(html, Not(::testing::ContainsRegex("<b>|<script|src=|href=|nan")));
}

TEST(Nvml, GivesAValueOrAReasonButNeverBoth) {
  const GpuReadings readings = Nvml("").read();
  for (const Reading& reading :
       {readings.load_percent, readings.memory_used_gib, readings.temperature_celsius}) {
    EXPECT_EQ(std::isnan(reading.value), reading.problem != nullptr);
  }
  EXPECT_NE(Nvml("0000:ff:ff.0").read().load_percent.problem, nullptr);
}

}  // namespace
}  // namespace mullion::test
