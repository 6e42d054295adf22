// Kills, full disks, editors and second instances: none may lose a calibration.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "media/collect.h"
#include "tests/support/desktop.h"
#include "tests/support/served_app.h"
#include "wall/arrange.h"
#include "wall/autosave.h"
#include "wall/merge.h"
#include "wall/wall_reader.h"

namespace mullion::test {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view kWall =
    "[[screen]]\nresolution = [64, 36]\n[[screen]]\nresolution = [64, 36]\n";

class Recovery : public ::testing::Test {
 protected:
  ServedApp& start(const Arguments& mode = {"--headless", "--wall", "wall.toml"}) {
    Arguments arguments = mode;
    arguments.emplace_back("pattern:grey");
    app = std::make_unique<ServedApp>(arguments, folder.path(),
                                      Arguments{"DISPLAY=" + test_display()});
    return *app;
  }

  [[nodiscard]] bool has_copied(std::string_view words) const {
    return eventually([&] {
      std::error_code absent;
      return std::ranges::any_of(
          std::filesystem::directory_iterator(folder / "mullion/unsaved", absent),
          [&](const Path& path) {
            return path.extension() == ".toml" && folder.read(path).contains(words);
          });
    });
  }

  /// Runs `step` in a child process, which exits with what it returns.
  static pid_t in_child(const std::function<int()>& step) {
    const pid_t child = ::fork();
    if (child == 0) ::_exit(step());
    return child;
  }

  static int exit_status_of(pid_t child) {
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  ScratchFolder folder;
  Path file = folder.write("wall.toml", kWall);
  std::unique_ptr<ServedApp> app;
};

TEST_F(Recovery, TwoHundredKillsDuringSavesLeaveAWholeFile) {
  // Long, so that writing it takes much of a save.
  const std::string comment = "# " + std::string(100'000, 'x') + "\n";
  folder.write("wall.toml", comment + std::string(kWall));
  std::mt19937 random(1);
  for (int kill = 0; kill < 200; ++kill) {
    const FileStamp before = stamp_of(file);
    const pid_t saver = in_child([&] {
      for (Document document = Document::open(file);;) {
        document.edit({{"all", "blur", std::fmod(document.wall().screens[0].blur + 1, 20)}});
        document.save_as(file);
      }
      return 0;
    });
    const Instant start = Clock::now();
    const bool is_saving = eventually([&] { return stamp_of(file) != before; });
    std::this_thread::sleep_for((Clock::now() - start) * (random() % 1000) / 1000);
    ::kill(saver, SIGKILL);
    ASSERT_EQ(exit_status_of(saver), -1);
    ASSERT_TRUE(is_saving);
    for (const char* name : {"wall.toml", "wall.toml.bak"}) {
      const Document document = Document::open(folder / name);
      ASSERT_TRUE(document.file_text().starts_with(comment));
      ASSERT_EQ(document.wall().screens.at(1).blur, document.wall().screens[0].blur);
    }
  }
  // The file, its .bak, a lock, and at most one staged copy of each.
  EXPECT_LE(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 5);
}

TEST_F(Recovery, TwoProcessesSavingAtOnceKeepEachOthersWork) {
  const auto saver = [&](const char* screen) {
    return in_child([&] {
      Document document = Document::open(file);
      for (int step = 1; step <= 100; ++step) {
        document.edit({{screen, "temperature", 5000.0 + step}});
        document.save_as(file);
        const Wall on_disk = Document::open(file).wall();
        if (on_disk.screens[index_of_screen(on_disk, screen)].temperature != 5000 + step) return 1;
      }
      return 0;
    });
  };
  for (const pid_t child : {saver("1"), saver("2")}) EXPECT_EQ(exit_status_of(child), 0);
  const Wall wall = Document::open(file).wall();
  for (const Screen& screen : wall.screens) EXPECT_EQ(screen.temperature, 5100);
}

TEST_F(Recovery, AFullDiskAndAReadOnlyFolderLoseNothing) {
  if (Process({"unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp"}).wait() != 0)
    GTEST_SKIP() << "this machine allows no private mounts";
  make_folder(folder / "disk");
  Arguments command{"unshare",
                    "-rm",
                    "sh",
                    "-c",
                    R"(mount -t tmpfs -o size=64k none disk && cp wall.toml disk && exec "$@")",
                    "sh"};
  std::ranges::copy(
      mullion_with({"pattern:grey", "--headless", "--wall", "disk/wall.toml", "--http", "0"}),
      std::back_inserter(command));
  Process program(command, folder.path());
  const HttpClient client(port_after(program, "HTTP at "));
  const auto on_its_disk = [&](const std::string& script) {
    Process shell({"nsenter", "-t", std::to_string(program.id()), "-U", "-m", "-w",
                   "--preserve-credentials", "sh", "-c", script});
    shell.wait();
    return shell.output();
  };
  client.send("PUT", "/api/screens/1/blur", "2");
  for (const auto& [script, reason] :
       {std::pair{"cat /dev/zero > disk/filler", "No space left on device"},
        std::pair{"rm disk/filler; mount -o remount,bind,ro disk", "Read-only file system"}}) {
    on_its_disk(script);
    const Reply reply = client.send("POST", "/api/save");
    EXPECT_EQ(reply.status, 500);
    EXPECT_THAT(reply.body, ::testing::AllOf(HasSubstr("disk/wall.toml"), HasSubstr(reason)));
    EXPECT_EQ(on_its_disk("cat disk/wall.toml"), kWall);
    EXPECT_EQ(client.send("GET", "/api/status").json()["unsaved"], true);
  }
  on_its_disk("mount -o remount,bind,rw disk");
  EXPECT_EQ(client.send("POST", "/api/save").status, 200);
  EXPECT_THAT(on_its_disk("cat disk/wall.toml"), HasSubstr("blur = 2"));
}

TEST_F(Recovery, AShowResumesWhatAKillLeftUnsavedAndKeepsLaterEditsToTheFile) {
  const Arguments show{"--show", "--wall", "wall.toml"};
  start(show).put("/screens/1/gain", {1, 0.9, 0.8});
  ASSERT_TRUE(has_copied("0.9"));
  app->end(SIGKILL);
  folder.write("wall.toml", std::string(kWall) + "blur = 3\n");

  EXPECT_EQ(start(show).get("/screens/1/gain"), (Json{1, 0.9, 0.8}));
  EXPECT_EQ(app->get("/screens/2/blur"), 3);
  app->end(SIGKILL);  // before it has changed anything
  EXPECT_EQ(start(show).get("/screens/1/gain"), (Json{1, 0.9, 0.8}));
  app->post("/save");
  app->put("/screens/1/gain", 1);
  app->post("/undo");
  EXPECT_EQ(app->end(SIGTERM), 0);
  EXPECT_EQ(start(show).get("/status")["can_undo"], false);
}

TEST_F(Recovery, ThePanelOffersWhatAKillLeftUnsaved) {
  const auto run_and_kill = [&](const std::function<void(RunningApp&)>& use) {
    RunningApp panel({"pattern:black", "--wall", "wall.toml"}, folder.path());
    use(panel);
    panel.process().signal(SIGKILL);
    panel.process().wait();
  };
  run_and_kill([&](RunningApp& panel) {
    panel.fill_in("Lift Red value", "0.01");
    EXPECT_TRUE(has_copied("0.01"));
  });
  EXPECT_EQ(folder.read("wall.toml"), kWall);
  run_and_kill([](RunningApp& panel) { panel.click("Not now"); });
  run_and_kill([](RunningApp& panel) {
    panel.click("Restore");
    panel.click("Save");
    EXPECT_TRUE(panel.says("Saved"));
  });
  EXPECT_EQ(Document::open(file).wall().screens[0].lift, (Triple{0.01, 0, 0}));
}

TEST_F(Recovery, EachInstanceKeepsItsOwnCopy) {
  Document first = Document::open(file);
  Document second = first;
  first.edit({{"1", "blur", 1.0}});
  second.edit({{"2", "blur", 2.0}});
  Autosave running;
  running.flush(first);
  Autosave().flush(second);  // and it ends

  Document reopened = Document::open(file);
  Autosave next;
  next.look_for_leftovers(reopened);
  next.restore_leftovers(reopened);
  EXPECT_EQ(reopened.wall(), second.wall());
  EXPECT_EQ(Document::open(*running.find_copy(first)).wall(), first.wall());
}

TEST_F(Recovery, AnOutsideEditIsAStepToUndoAndSparesUnsavedEdits) {
  start().put("/screens/2/blur", 1);
  app->put("/screens/2/tint", 0.5);
  folder.write("wall.toml", std::string(kWall) + "blur = 3\ncontrast = 1.5\n");
  ASSERT_TRUE(app->says("Reloaded"));
  EXPECT_TRUE(app->says("replaced the unsaved ones for 2.blur; Undo"));
  EXPECT_THAT(app->get("/status")["wall_problem"].dump(), HasSubstr("2.blur"));
  EXPECT_EQ(Document::open(folder / "mullion/overridden/wall.toml").wall().screens[1].blur, 1);
  Json screen = app->get("/screens/2");
  EXPECT_THAT((std::vector<double>{screen["blur"], screen["tint"], screen["contrast"]}),
              ElementsAre(3, 0.5, 1.5));
  app->post("/undo");
  screen = app->get("/screens/2");
  EXPECT_THAT((std::vector<double>{screen["blur"], screen["tint"], screen["contrast"]}),
              ElementsAre(1, 0.5, 1));
}

TEST_F(Recovery, ABrokenEditLeavesTheLastGoodWallOnShowEvenAfterARestart) {
  folder.write("wall.toml", std::string(kWall) + "blur = 3\n");
  start({"--show", "--wall", "wall.toml"});
  ASSERT_TRUE(eventually([&] { return app->get("/status")["frames"] > 0; }));
  folder.write("wall.toml", std::string(kWall) + "blur = 3,5\n");
  EXPECT_TRUE(eventually([&] { return app->get("/status")["wall_problem"] != Json(""); }));
  EXPECT_EQ(app->end(SIGTERM), 0);

  EXPECT_EQ(start({"--show"}).get("/screens/2/blur"), 3);  // with no --wall, the last one
  EXPECT_THAT(app->get("/status")["wall_problem"].dump(), HasSubstr("wall.toml:5"));
  folder.write("wall.toml", std::string(kWall) + "blur = 3.5\n");
  EXPECT_TRUE(eventually([&] { return app->get("/screens/2/blur") == 3.5; }));
  EXPECT_EQ(app->get("/status")["wall_problem"], "");
}

TEST_F(Recovery, AShowWaitsForWhatIsMissingAndObeysItsControlsMeanwhile) {
  const auto comes_to_show = [&](Rgba8 colour) {
    return eventually([&] {
      return (*capture_desktop(test_display(), {30, 18, 31, 19}).row(0) | kOpaque) == colour;
    });
  };
  const auto wall_with = [&](const char* lut) {
    folder.write(
        "wall.toml",
        fmt::format("[wall]\ndither = false\n[[screen]]\nresolution = [64, 36]\nlut = '{}'\n",
                    lut));
  };
  wall_with("drive/red.cube");
  start({"--show", "--wall", "wall.toml", "--log", "drive/run.csv"});
  EXPECT_THAT(app->get("/status")["wall_problem"].dump(), HasSubstr("red.cube"));
  folder.write("drive/red.cube", "LUT_1D_SIZE 2\n0 0 0\n1 0 0\n");
  EXPECT_TRUE(comes_to_show(rgba8(128, 0, 0)));

  wall_with("typo.cube");
  ASSERT_TRUE(app->says("typo.cube"));
  app->put("/blackout", true);
  EXPECT_TRUE(comes_to_show(rgba8(0, 0, 0)));
  app->put("/screens/1/brightness", 0.5);  // half of code 128's light is code 92
  app->put("/blackout", false);
  EXPECT_TRUE(comes_to_show(rgba8(92, 0, 0)));
}

TEST_F(Recovery, EveryCopyComesBackAlsoInAFolderWhoseNameIsNotUtf8) {
  const Path odd = folder.write("caf\xe9/wall.toml", std::string(kWall) + "lut = 'a.cube'\n");
  Document reopened = Document::open(odd);
  for (const char* screen : {"1", "2"}) {
    Document document = reopened;
    document.edit({{screen, "blur", 1.0}});
    Autosave().flush(document);
  }
  Autosave next;
  next.look_for_leftovers(reopened);
  next.restore_leftovers(reopened);
  EXPECT_EQ(reopened.wall(), with(Document::open(odd).wall(), {"all.blur=1"}));
}

TEST_F(Recovery, PathsStartFromWhereALinkLeads) {
  folder.write("real/show/wall.toml", std::string(kWall) + "lut = '../a.cube'\n");
  std::filesystem::create_directory_symlink("real/show", folder / "link");
  EXPECT_EQ(Document::open(folder / "link/wall.toml").wall().screens[1].lut,
            folder / "real/a.cube");
}

TEST(Merge, FollowsAnUnnamedScreenThatAnInsertionRenumbers) {
  for (const char* tell : {"monitor_id", "monitor"}) {
    const auto screen = [tell](const char* value) {
      return fmt::format("[[screen]]\nresolution = [8, 8]\n{} = '{}'\n", tell, value);
    };
    const Wall base = parse_wall(screen("A") + screen("B"), "");
    const Wall merged = merge(base, with(base, {"1.blur=1"}),
                              parse_wall(screen("new") + screen("A") + screen("B"), ""))
                            .wall;
    EXPECT_EQ(merged.screens.at(0).blur, 0);
    EXPECT_EQ(merged.screens.at(1).blur, 1);
  }
}

TEST(Merge, PresetsFollowAScreenThatTheFileRenames) {
  const Wall base = make_grid({2, 1}, {8, 8});
  Wall ours = base;
  ours.presets["day"] = {{"2", "blur", 1.0}};
  EXPECT_EQ(merge(base, ours, with(base, {"2.name=east"})).wall.presets.at("day").at(0).target,
            "east");
}

TEST(Merge, JoinsScreensThatCameWentAndWereRenamed) {
  const Wall base = pinned_down(make_grid({3, 1}, {8, 8}));
  const auto names_of = [](const Wall& wall) {
    Texts names;
    for (const Screen& screen : wall.screens) names.push_back(screen.name);
    return names;
  };
  Merged merged = merge(base, with(base, {"2.name=mid", "3.blur=1"}),
                        with(with_screen_added(base), {"2.blur=2"}));
  EXPECT_THAT(names_of(merged.wall), ElementsAre("1", "mid", "3", "4"));
  EXPECT_EQ(merged.wall.screens[1].blur, 2);
  EXPECT_EQ(merged.wall.screens[2].blur, 1);
  EXPECT_THAT(merged.overridden, ElementsAre());

  merged =
      merge(base, with(without_screens(base, 0b001), {"3.blur=1"}), without_screens(base, 0b100));
  EXPECT_THAT(names_of(merged.wall), ElementsAre("2"));
  EXPECT_THAT(merged.overridden, ElementsAre("screen 3"));

  // Each is a wall, and together they would be none.
  const Wall theirs = with(base, {"2.name=x"});
  merged = merge(base, with(base, {"1.name=x", "3.blur=1"}), theirs);
  EXPECT_EQ(merged.wall, with(theirs, {"3.blur=1"}));
  EXPECT_THAT(merged.overridden, ElementsAre("x.name"));
}

TEST(Collect, MakesAFolderThatWorksWithoutTheOriginals) {
  const ScratchFolder folder;
  for (const char* name : {"a/cal.cube", "b/CAL.cube", "photos/1.png", "photos/notes.txt",
                           "shots/s_01.png", "shots/s_02.png", "shots/s_x.png", "night.mp4"})
    folder.write(Path("old") / name, name);
  const Path file =
      folder.write("old/deep/er/wall.toml",
                   "[wall]\nplaylist = ['../../photos/', '../../shots/s_%02d.png']\n"
                   "[presets]\nnight = ['wall.playlist=../../night.mp4']\n"
                   "[[screen]]  # kept\nresolution = [8, 8]\nlut = '../../a/cal.cube'\n"
                   "[[screen]]\nresolution = [8, 8]\nlut = '../../b/CAL.cube'\n");
  collect(Document::open(file), folder / "new/");
  EXPECT_THAT(error_from([&] { collect(Document::open(file), folder / "new"); }),
              HasSubstr("an empty folder"));
  std::filesystem::remove(folder / "old/night.mp4");
  EXPECT_THAT(error_from([&] { collect(Document::open(file), folder / "failed"); }),
              HasSubstr("night.mp4"));
  EXPECT_FALSE(is_present(folder / "failed"));

  std::filesystem::remove_all(folder / "old");
  std::filesystem::rename(folder / "new", folder / "moved");
  const Wall wall = Document::open(folder / "moved/wall.toml").wall();
  EXPECT_EQ(folder.read(wall.screens[0].lut), "a/cal.cube");
  EXPECT_EQ(folder.read(wall.screens[1].lut), "b/CAL.cube");
  EXPECT_EQ(folder.read(Path(wall.playlist[0]) / "1.png"), "photos/1.png");
  EXPECT_EQ(folder.read(Path(wall.playlist[1]).replace_filename("s_02.png")), "shots/s_02.png");
  EXPECT_FALSE(is_present(Path(wall.playlist[1]).replace_filename("s_x.png")));
  EXPECT_EQ(folder.read(applied(wall, wall.presets.at("night")).playlist.at(0)), "night.mp4");
  EXPECT_THAT(folder.read("moved/wall.toml"), HasSubstr("# kept"));
}

}  // namespace
}  // namespace mullion::test
