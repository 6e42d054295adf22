// One wall on several processes.
#include <csignal>

#include "media/stills/image_file.h"
#include "tests/support/clips.h"
#include "tests/support/desktop.h"
#include "tests/support/lossy_network.h"
#include "tests/support/served_app.h"
#include "tests/support/sync_judge.h"
#include "wall/document.h"

namespace mullion::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kWall = R"([wall]
playlist = ["films"]
[[screen]]
node = "a"
resolution = [64, 36]
[[screen]]
node = "b"
resolution = [64, 36]
[[screen]]
node = "c"
resolution = [64, 36]
)";

/// Each node has a folder of its own, with a copy of the wall and the content.
class Nodes : public ::testing::Test {
 protected:
  void make_copies(const char* rate, int frames) {
    folder.write("a/wall.toml", kWall);
    make_folder(folder / "a/films");
    ffmpeg(folder,
           fmt::format(
               "-f lavfi -i testsrc2=s=192x36:r={} -frames:v {} -c:v libx264 -g 50 a/films/1.mp4",
               rate, frames));
    for (const char* node : {"b", "c"})
      std::filesystem::copy(folder / "a", folder / node, std::filesystem::copy_options::recursive);
  }

  static Arguments of_node(const char* node, Arguments more) {
    more.insert(more.end(), {"--wall", "wall.toml", "--node", node, "--log", "run.csv"});
    if (std::ranges::count(more, "--show") == 0) more.emplace_back("--headless");
    return more;
  }

  void lead() {
    leader =
        std::make_unique<ServedApp>(of_node("a", {"--lead", std::to_string(port)}), folder / "a");
    port = leader->port;
  }

  std::unique_ptr<ServedApp> follow(const char* node, Arguments more = {}) {
    more.insert(more.end(), {"--follow", fmt::format("localhost:{}", port)});
    return std::make_unique<ServedApp>(of_node(node, more), folder / node,
                                       Arguments{"DISPLAY=" + test_display()});
  }

  static bool plays(const ServedApp& node, const char* item, double from, double to) {
    return eventually([&] {
      const Json transport = node.get("/status")["transport"];
      return transport["item"] == item && transport["seconds"] >= from &&
             transport["seconds"] <= to;
    });
  }

  ScratchFolder folder;
  int port = 0;
  std::unique_ptr<ServedApp> leader;
};

TEST_F(Nodes, EachRendersItsOwnPixelsOfTheWholeWall) {
  write_png(folder / "noise.png", noise_image({150, 40}, 1));
  folder.write("wall.toml", kWall);
  const auto render = [&](const std::string& out, const Arguments& more) {
    Arguments arguments{"render", "noise.png",
                        "--wall", "wall.toml",
                        "--out",  out,
                        "--set",  "all.blur=3",
                        "--set",  "2.position=[48,2]",
                        "--set",  "all.black_level=0.01",
                        "--set",  "3.corners=[2,1,0,0,-3,0,0,0]",
                        "--set",  "3.position=[100,0]"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return Process(mullion_with(arguments), folder.path()).wait();
  };
  ASSERT_EQ(render("whole", {}), 0);
  for (const auto& [node, picture] : {std::pair{"a", "1.png"}, {"b", "2.png"}, {"c", "3.png"}}) {
    ASSERT_EQ(render(node, {"--node", node}), 0);
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / node)), 1);
    EXPECT_EQ(largest_difference(read_image(folder / node / picture),
                                 read_image(folder / "whole" / picture)),
              0);
  }
  EXPECT_EQ(render("none", {"--node", "d"}), 1);
}

TEST_F(Nodes, FollowerSaveKeepsMeasurementsAndPresets) {
  const auto write_wall = [&](const char* node, const char* presets, const char* measurements) {
    folder.write(Path(node) / "wall.toml",
                 fmt::format("[presets]\nshared = ['2.blur=1']\n{}\n"
                             "[[screen]]\nnode = 'a'\nresolution = [8, 8]\nmeasurements = 'a.csv'\n"
                             "[[screen]]\nnode = 'b'\nresolution = [8, 8]\n{}\n",
                             presets, measurements));
  };
  write_wall("a", "", "");
  write_wall("b", "own = ['2.tint=0.5']", "measurements = 'b.csv'");
  lead();
  const auto follower = follow("b");
  ASSERT_TRUE(follower->says("In step"));
  leader->post("/presets/own/store");
  leader->post("/undo");
  leader->post("/presets/stored/store");
  leader->put("/screens/2/name", "east");
  ASSERT_TRUE(eventually([&] { return follower->get("/screens")[1]["name"] == "east"; }));
  follower->post("/save");
  const Wall saved = Document::open(folder / "b/wall.toml").wall();
  EXPECT_EQ(saved.screens[0].measurements, folder / "b/a.csv");
  EXPECT_EQ(saved.screens[1].measurements, folder / "b/b.csv");
  EXPECT_EQ(follower->get("/presets"), (Json{"own", "shared", "stored"}));
  for (const auto& [name, command] : saved.presets)
    EXPECT_EQ(command.back().target, "east") << name;
}

TEST_F(Nodes, KeepTogetherOnLoopbackThroughALoopASeekAndARestart) {
  make_copies("5", 100);  // slow, so that a busy machine is not a frame's worth late
  lead();
  leader.reset();
  std::filesystem::remove(folder / "a/run.csv");
  std::filesystem::remove(folder / "a/run.csv.json");
  const auto b = follow("b");  // before its leader
  ASSERT_TRUE(b->says("does not answer"));
  lead();
  auto c = follow("c");
  ASSERT_TRUE(plays(*leader, "1.mp4", 6, 10));
  leader->put("/transport/seconds", 17);
  ASSERT_TRUE(plays(*c, "1.mp4", 18, 20));
  c->end(SIGKILL);
  c = follow("c");
  ASSERT_TRUE(plays(*leader, "1.mp4", 5, 15));
  const Json nodes = leader->get("/status")["nodes"];
  for (ServedApp* node : {b.get(), c.get(), leader.get()}) EXPECT_EQ(node->end(SIGTERM), 0);

  const Verdict verdict = judge_sync({{folder / "a/run.csv"},
                                      {folder / "b/run.csv"},
                                      {folder / "c/run.csv"},
                                      {folder / "c/run-2.csv"}},
                                     100, 4);
  EXPECT_EQ(verdict.seeks, 1);
  EXPECT_LE(verdict.most_frames_apart, 1);
  EXPECT_LT(verdict.share_apart, 0.25);
  EXPECT_LT(verdict.clock_error_p99_ms, 10);
  ASSERT_EQ(nodes.size(), 3U);
  for (const Json& node : nodes) {
    EXPECT_EQ(node["in_contact"], true);
    EXPECT_EQ(node["problem"], "");
    EXPECT_GT(node["fps"], 0);
  }
}

TEST_F(Nodes, TheLeadersEditsPatternsAndTransportReachAFollowersWindow) {
  make_copies("5", 1000);
  for (const char* node : {"a", "b"})
    std::filesystem::copy(folder / "a/films/1.mp4", folder / node / "films/2.mp4");
  lead();
  const auto b = follow("b", {"--show"});
  const auto comes_to_show = [&](Rgba8 colour) {
    return eventually([&] {
      return (*capture_desktop(test_display(), {96, 18, 97, 19}).row(0) | kOpaque) == colour;
    });
  };
  leader->put("/transport/paused", true);
  leader->post("/transport/next");
  leader->put("/transport/seconds", 12);
  EXPECT_TRUE(plays(*b, "2.mp4", 12, 12));
  leader->put("/pattern", "white");
  leader->put("/screens/2/gain", {1, 0, 1});
  EXPECT_TRUE(comes_to_show(rgba8(255, 0, 255)));
  leader->put("/blackout", true);
  EXPECT_TRUE(comes_to_show(rgba8(0, 0, 0)));
  leader->put("/pattern", nullptr);
  EXPECT_TRUE(plays(*b, "2.mp4", 12, 12));
  EXPECT_EQ(b->client.send("PUT", "/api/blackout", "false").status, 409);

  for (const char* node : {"a", "b"}) {  // it is left with no screens, and then has them all
    leader->put("/screens/all/node", node);
    ASSERT_TRUE(eventually([&] { return b->get("/screens/2/node") == node; }));
    const int frames = b->get("/status")["frames"];
    ASSERT_TRUE(eventually([&] { return b->get("/status")["frames"] > frames + 20; }));
  }
  leader->put("/pattern", "white");
  leader->put("/blackout", false);
  EXPECT_TRUE(comes_to_show(rgba8(255, 0, 255)));
}

TEST_F(Nodes, AFollowerPlaysOnAndARestartedLeaderJoinsIt) {
  make_copies("5", 3000);
  lead();
  const auto b = follow("b");
  leader->put("/transport/seconds", 300);
  ASSERT_TRUE(plays(*b, "1.mp4", 300, 400));
  leader->end(SIGKILL);
  ASSERT_TRUE(b->says("this node plays on"));
  lead();
  EXPECT_TRUE(plays(*leader, "1.mp4", 303, 400));
  leader->put("/wall/fit", "cover");
  ASSERT_TRUE(eventually([&] { return b->get("/wall/fit") == "cover"; }));
  EXPECT_GT(b->get("/transport/seconds"), 303);

  leader->put("/transport/paused", true);
  leader->put("/transport/seconds", 100);
  ASSERT_TRUE(plays(*b, "1.mp4", 100, 100));
  leader->put("/blackout", true);  // first, so that it has come once the pattern has
  leader->put("/pattern", "white");
  ASSERT_TRUE(plays(*b, "White", 0, 1e9));
  leader->end(SIGKILL);
  const auto c = follow("c");  // which has nothing to tell
  lead();
  ASSERT_TRUE(eventually([&] { return leader->get("/pattern") == "white"; }));
  EXPECT_EQ(leader->get("/blackout"), true);
  leader->put("/pattern", nullptr);
  EXPECT_TRUE(plays(*c, "1.mp4", 100, 100));
}

TEST_F(Nodes, ARestartedLeaderTakesUpAPlaylistThatWasNeverSaved) {
  make_copies("5", 3000);
  for (const char* node : {"a", "b"}) {
    std::filesystem::copy(folder / "a/films/1.mp4", folder / node / "night.mp4");
    folder.write(Path(node) / "wall.toml",
                 fmt::format("{}[presets]\nnight = ['wall.playlist=night.mp4']\n", kWall));
  }
  lead();
  const auto b = follow("b");
  leader->post("/presets/night/recall");
  leader->put("/blackout", true);
  leader->put("/transport/seconds", 300);
  ASSERT_TRUE(plays(*b, "night.mp4", 300, 400));
  leader->end(SIGTERM);
  lead();
  EXPECT_TRUE(plays(*leader, "night.mp4", 300, 400));
  EXPECT_EQ(leader->get("/blackout"), true);
}

TEST_F(Nodes, ACopyThatIsMissingOrDifferentIsNamed) {
  make_copies("25", 500);
  std::string film = folder.read("b/films/1.mp4");
  film[film.size() / 2] ^= 1;
  folder.write("b/films/1.mp4", film);
  std::filesystem::rename(folder / "c/films/1.mp4", folder / "c/films/other.mp4");
  lead();
  const auto b = follow("b");
  const auto c = follow("c");
  EXPECT_TRUE(b->says("1.mp4 differs from the leader's"));
  EXPECT_TRUE(leader->says("node b: 1.mp4 differs"));
  EXPECT_TRUE(leader->says("node c: 1.mp4 is missing"));
  EXPECT_TRUE(plays(*c, "1.mp4", 0, 20));  // as black, and not the other film

  std::filesystem::rename(folder / "c/films/other.mp4", folder / "c/films/1.mp4");
  EXPECT_TRUE(
      eventually([&] { return leader->get("/status")["nodes"][2]["problem"] == Json(""); }));
  const auto twin = follow("c");
  EXPECT_TRUE(leader->says("node c: two processes have this name"));
}

TEST_F(Nodes, ALiveFeedOutlastsAPatternAndAMistypedFileIsRefused) {
  make_copies("25", 25);
  Process mistyped(mullion_with(of_node("a", {"nope.mp4", "--lead", "0"})), folder / "a");
  EXPECT_EQ(mistyped.wait(), 1);
  Arguments command{
      "sh", "-c",
      R"(ffmpeg -v error -re -f lavfi -i testsrc2=s=64x36:d=60 -f yuv4mpegpipe feed.y4m -y & exec "$@")",
      "sh"};
  ASSERT_EQ(Process({"mkfifo", "feed.y4m"}, folder / "a").wait(), 0);
  std::ranges::copy(mullion_with(of_node("a", {"feed.y4m", "--lead", "0"})),
                    std::back_inserter(command));
  Process program(command, folder / "a");
  const HttpClient client(port_after(program, "HTTP at "));
  for (const auto& [pattern, item] :
       {std::pair{"null", "feed.y4m"}, {"\"white\"", "White"}, {"null", "feed.y4m"}}) {
    client.send("PUT", "/api/pattern", pattern);
    EXPECT_TRUE(eventually([&, name = item] {
      return client.send("GET", "/api/status").json()["transport"]["item"] == name;
    }));
  }
}

TEST_F(Nodes, AStillThatWasHeldDoesNotEatIntoWhatFollows) {
  make_copies("25", 500);
  write_png(folder / "a/logo.png", flat_image({4, 4}, kOpaque));
  folder.write("a/wall.toml",
               "[wall]\nplaylist = ['logo.png']\nstill_seconds = 0.1\n[presets]\n"
               "go = ['wall.playlist=[\"logo.png\", \"films\"]']\n[[screen]]\nnode = "
               "'a'\nresolution = [8, 8]\n");
  lead();
  ASSERT_TRUE(plays(*leader, "logo.png", 3, 1e9));
  const Instant recalled = Clock::now();
  leader->post("/presets/go/recall");
  ASSERT_TRUE(plays(*leader, "1.mp4", 0, 1e9));
  const double seconds = leader->get("/transport/seconds");
  EXPECT_LT(seconds, to_seconds(Clock::now() - recalled));
}

TEST_F(Nodes, AFollowerIsJudgedByTheLeadersWallAndNotItsOwn) {
  make_copies("25", 25);
  folder.write("b/wall.toml", "[[screen]]\nresolution = [8, 8]\n");
  lead();
  const auto b = follow("b");
  ASSERT_TRUE(plays(*b, "1.mp4", 0, 1));  // so its first reports have been heard
  EXPECT_THAT(leader->process.output(), Not(HasSubstr("node b:")));
  leader->put("/screens/2/node", "a");
  EXPECT_TRUE(leader->says("node b: no screen has this node"));
}

TEST_F(Nodes, APlaylistMayBeLongerThanARequestAndLieElsewhereOnAFollower) {
  write_png(folder / "photo.png", flat_image({4, 4}, kOpaque));
  const auto name_of = [](int number) { return fmt::format("{:0>200}.png", number); };
  for (const std::string node : {"a", "b"}) {
    make_folder(folder / node / node);
    Texts playlist;
    for (int number = 0; number < 2000; ++number) {
      playlist.push_back(node + '/' + name_of(number));
      std::filesystem::create_hard_link(folder / "photo.png", folder / node / playlist.back());
    }
    folder.write(Path(node) / "wall.toml",
                 fmt::format("[wall]\nstill_seconds = 600\nplaylist = {}\n{}",
                             Json(playlist).dump(), kWall.substr(kWall.find("[[screen]]"))));
  }
  lead();
  const auto b = follow("b");
  for (const int number : {1, 2}) {
    leader->post("/transport/next");
    ASSERT_TRUE(plays(*b, name_of(number).c_str(), 0, 600));
  }
  leader->end(SIGKILL);
  lead();
  EXPECT_TRUE(plays(*leader, name_of(2).c_str(), 0, 600));
}

TEST_F(Nodes, AFollowerNeedsTheToken) {
  make_copies("25", 25);
  folder.write("b/token", "another-token-altogether");
  leader = std::make_unique<ServedApp>(of_node("a", {"--lead", "0", "--token-file", "token"}),
                                       folder / "a");
  port = leader->port;
  EXPECT_TRUE(follow("b", {"--token-file", "token"})->says("the token is missing or wrong"));
  EXPECT_TRUE(follow("b", {"--token-file", "../a/token"})->says("In step"));
}

// It needs root, and an otherwise idle machine. docs/nodes.md has its results.
TEST_F(Nodes, DISABLED_TenMinutesOnALossyNetwork) {
  make_copies("30", 2100);
  for (const char* node : {"a", "b", "c"})
    folder.write(Path(node) / "token", "the-token-of-this-test");
  const Instant begin = Clock::now();
  const std::vector<Drift> drifts{{0, begin}, {100, begin}, {-100, begin}};
  LossyNetwork network(drifts);
  constexpr std::array kOffsets{5000, 17, 900'000};
  const auto start = [&](int host, const char* node) {
    const Arguments arguments = of_node(
        node, {host == 0 ? "--lead" : "--follow", "10.77.0.1:7000", "--token-file", "token"});
    return std::make_unique<Process>(
        LossyNetwork::on(host, kOffsets.at(static_cast<std::size_t>(host)),
                         mullion_with(arguments)),
        folder / node);
  };
  const auto at = [&](Duration time) { std::this_thread::sleep_until(begin + time); };
  const auto b = start(1, "b");
  at(2s);
  const auto a = start(0, "a");
  at(6s);
  auto c = start(2, "c");
  for (const auto& [time, seconds] : {std::pair{60s, 30}, {85s, 5}, {110s, 50}, {135s, 33}}) {
    at(time);
    EXPECT_EQ(Process(LossyNetwork::on(
                          0, 0,
                          {"curl", "-sf", "--noproxy", "*", "-XPUT", "-H",
                           "Authorization: Bearer the-token-of-this-test", "-d",
                           std::to_string(seconds), "http://10.77.0.1:7000/api/transport/seconds"}))
                  .wait(),
              0);
  }
  at(200s);
  c->signal(SIGKILL);
  c = nullptr;
  at(205s);
  c = start(2, "c");
  at(350s);
  network.is_cut = true;
  at(380s);
  network.is_cut = false;
  at(620s);
  for (Process* node : {b.get(), c.get(), a.get()}) {
    node->signal(SIGTERM);
    EXPECT_EQ(node->wait(), 0);
    fmt::print("{}\n", node->output());
  }
  if (const char* kept = std::getenv("MULLION_KEEP_LOGS"))
    std::filesystem::copy(folder.path(), kept, std::filesystem::copy_options::recursive);
  const Verdict verdict = judge_sync({{folder / "a/run.csv", kOffsets[0]},
                                      {folder / "b/run.csv", kOffsets[1], drifts[1]},
                                      {folder / "c/run.csv", kOffsets[2], drifts[2]},
                                      {folder / "c/run-2.csv", kOffsets[2], drifts[2]}},
                                     2100, 10);
  fmt::print(
      "{:.0f} s, {} seeks; clock error {:.3f} ms at the 99th percentile, {:.3f} at worst; at most "
      "{} apart, for {:.2f}% of the time\n",
      verdict.seconds, verdict.seeks, verdict.clock_error_p99_ms, verdict.worst_clock_error_ms,
      verdict.most_frames_apart, 100 * verdict.share_apart);
  EXPECT_GE(verdict.seconds, 600);
  EXPECT_EQ(verdict.seeks, 4);
  EXPECT_LT(verdict.clock_error_p99_ms, 2);
  EXPECT_LE(verdict.most_frames_apart, 1);
}

}  // namespace
}  // namespace mullion::test
