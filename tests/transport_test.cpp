// Transport calls that come faster than they take effect, on one process and on several.
#include "media/stills/image_file.h"
#include "tests/support/clips.h"
#include "tests/support/served_app.h"

namespace mullion::test {
namespace {

constexpr std::string_view kWall = R"([wall]
playlist = ["logo.png", "a.mp4", "short.mp4", "b.mp4"]
still_seconds = 600
[presets]
first = ['wall.playlist=["a.mp4", "b.mp4"]']
second = ['wall.playlist=["c.mp4", "d.mp4"]']
third = ['wall.playlist=["e.mp4", "logo.png"]']
without_a = ['wall.playlist=["logo.png", "short.mp4", "b.mp4"]']
only_logo = ['wall.playlist=logo.png']
from_short = ['wall.playlist=["short.mp4", "b.mp4"]']
day = ['wall.playlist=day']
night = ['wall.playlist=night']
[[screen]]
resolution = [16, 9]
)";

/// The parameter is whether the calls go to a leader, and the results are read from its follower.
class Transport : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    folder.write("wall.toml", kWall);
    write_png(folder / "logo.png", flat_image({4, 4}, kOpaque));
    ffmpeg(folder, numbered_frames("2", 6) + " -c:v libx264 short.mp4");
    ffmpeg(folder, numbered_frames("2", 240) + " -c:v libx264 a.mp4");
    for (const char* name : {"b.mp4", "c.mp4", "d.mp4", "e.mp4", "day/1.mp4", "day/2.mp4",
                             "night/1.mp4", "night/2.mp4"})
      folder.write(name, folder.read("a.mp4"));
    app = start({GetParam() ? "--lead" : "--http", "0"});
    if (GetParam()) follower = start({"--follow", std::to_string(app->port), "--node", "b"});
    app->post("/transport/pause");
  }

  [[nodiscard]] std::unique_ptr<ServedApp> start(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--headless", "--wall", "wall.toml"});
    return std::make_unique<ServedApp>(arguments, folder.path());
  }

  void next() const { app->post("/transport/next"); }
  void seek(double seconds) const { app->put("/transport/seconds", seconds); }
  void recall(const std::string& preset) const { app->post("/presets/" + preset + "/recall"); }

  [[nodiscard]] ::testing::AssertionResult stands_at(const char* item, double seconds) const {
    const ServedApp& node = follower ? *follower : *app;
    Json transport;
    if (eventually([&] {
          transport = node.get("/status")["transport"];
          return transport["item"] == item && transport["paused"] == true &&
                 std::abs(transport["seconds"].get<double>() - seconds) < 0.01;
        }))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << transport;
  }

  ScratchFolder folder;
  std::unique_ptr<ServedApp> app;
  std::unique_ptr<ServedApp> follower;
};

TEST_P(Transport, ASeekIsInTheItemThatWasJustSkippedTo) {
  next();  // from a still
  seek(70);
  ASSERT_TRUE(stands_at("a.mp4", 70));
  next();
  ASSERT_TRUE(stands_at("short.mp4", 0));
  seek(1);
  next();
  seek(30);
  ASSERT_TRUE(stands_at("b.mp4", 30));
  app->put("/pattern", "white");
  app->post("/transport/previous");
  seek(1000);
  app->put("/pattern", nullptr);
  EXPECT_TRUE(stands_at("short.mp4", 2.5));
}

TEST_P(Transport, AnotherPlaylistStartsAtItsTopOrWhereItIsSought) {
  next();
  ASSERT_TRUE(stands_at("a.mp4", 0));
  recall("without_a");  // an edit, so the next one follows
  ASSERT_TRUE(stands_at("short.mp4", 0));
  seek(1);
  seek(2);
  recall("second");
  ASSERT_TRUE(stands_at("c.mp4", 0));
  recall("first");
  recall("third");
  seek(30);
  ASSERT_TRUE(stands_at("e.mp4", 30));
  app->put("/pattern", "white");
  recall("second");
  next();
  seek(40);
  app->put("/pattern", nullptr);
  EXPECT_TRUE(stands_at("d.mp4", 40));
}

TEST_P(Transport, AnItemIsKnownByItsPathAndGivesWayToWhatFollowedIt) {
  next();
  ASSERT_TRUE(stands_at("a.mp4", 0));
  recall("from_short");  // which takes out the one before it too
  ASSERT_TRUE(stands_at("short.mp4", 0));
  recall("day");
  next();
  seek(20);
  ASSERT_TRUE(stands_at("2.mp4", 20));
  recall("night");
  EXPECT_TRUE(stands_at("1.mp4", 0));
}

TEST_P(Transport, ASkipOrASeekDoesNotOutlastItsPlaylist) {
  app->put("/pattern", "white");
  next();
  recall("only_logo");
  recall("second");
  next();
  seek(30);
  recall("day");
  app->put("/pattern", nullptr);
  EXPECT_TRUE(stands_at("1.mp4", 0));
}

INSTANTIATE_TEST_SUITE_P(On, Transport, ::testing::Bool(),
                         [](const auto& shared) { return shared.param ? "Nodes" : "One"; });

}  // namespace
}  // namespace mullion::test
