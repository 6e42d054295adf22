// What a save of the wall file keeps: attributes, the backup, comments and relative paths.
#include <rapidcheck.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/process.h"
#include "wall/arrange.h"
#include "wall/autosave.h"
#include "wall/presets.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWall = "[[screen]]\nresolution = [8, 8]\nlut = 'a.cube'\n";

/// Writes beyond that size fail while it lives, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(std::size_t byte_count) {
    std::signal(SIGXFSZ, SIG_IGN);
    ::getrlimit(RLIMIT_FSIZE, &previous_);
    const rlimit limit{byte_count, previous_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() { ::setrlimit(RLIMIT_FSIZE, &previous_); }

 private:
  rlimit previous_{};
};

class Saving : public ::testing::Test {
 protected:
  void save_blur(double blur) const {
    Document document = Document::open(file);
    document.edit({{"1", "blur", blur}});
    document.save_as(file);
  }

  [[nodiscard]] std::string run_shell(const std::string& script) const {
    Process shell({"sh", "-c", script, mullion_with({}).front()}, directory.path());
    EXPECT_EQ(shell.wait(), 0) << shell.output();
    return shell.output();
  }

  [[nodiscard]] Wall restore_wall() const {
    Document document = Document::open(file);
    Autosave autosave;
    autosave.look_for_leftovers(document);
    autosave.restore_leftovers(document);
    return document.wall();
  }

  ScratchFolder directory;
  Path file = directory.write("show/wall.toml", kWall);
};

TEST_F(Saving, KeepsOwnerGroupModeAndAcl) {
  if (::geteuid() != 0) GTEST_SKIP() << "changing an owner needs root";
  const std::string expected = run_shell(
      "cd show; chown 1234:2000 wall.toml; chmod 600 wall.toml; setfacl -m u:1300:r wall.toml;"
      "setfacl -d -m u:1400:rw .; getfacl -n wall.toml | tail -n +2");
  save_blur(1);
  EXPECT_EQ(run_shell("getfacl -n show/wall.toml | tail -n +2"), expected);
  EXPECT_EQ(run_shell("getfacl -n show/wall.toml.bak | tail -n +2"), expected);
}

TEST_F(Saving, KeepsOwnerWhenAnotherUserSaves) {
  if (::geteuid() != 0) GTEST_SKIP() << "changing users needs root";
  directory.write("show/wall.toml",
                  "[[screen]]\nresolution = [8, 8]\nreadings = [0.31, 0.33, 0.2, 0.64, 0.33, 45, "
                  "0.3, 0.6, 150, 0.15, 0.06, 15, 0.3127, 0.329, 210]\n");
  EXPECT_EQ(run_shell("cp \"$0\" .; chmod 755 .; chown -R 1234:2000 show; chmod 770 show;"
                      "chmod 660 show/*; setpriv --reuid 1235 --regid 1235 --groups 2000 "
                      "./mullion match show/wall.toml >/dev/null;"
                      "stat -c '%n %u:%g %a' $(find show -type f | sort)"),
            "show/wall.toml 1234:2000 660\nshow/wall.toml.bak 1235:2000 660\n");
  EXPECT_THAT(directory.read(file), HasSubstr("fit_primaries"));
}

TEST_F(Saving, FailureChangesNeitherFileNorBackup) {
  save_blur(1);
  const std::string saved = directory.read(file);
  const auto expect_unchanged = [&] {
    EXPECT_EQ(directory.read(file), saved);
    EXPECT_EQ(directory.read("show/wall.toml.bak"), kWall);
    EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory / "show")), 2);
  };
  for (const std::size_t byte_count : {saved.size() - 1, saved.size()}) {  // the backup; the file
    const FileSizeLimit limit(byte_count);
    EXPECT_THAT(error_from([&] { save_blur(1.125); }), HasSubstr("File too large"));
    expect_unchanged();
  }
  // A mount point cannot be renamed over, so each of the two renames fails in its turn.
  if (Process({"unshare", "-rm", "true"}).wait() != 0) GTEST_SKIP() << "no private mounts";
  directory.write("readings.txt",
                  "readings = [0.31, 0.33, 0.2, 0.64, 0.33, 45, 0.3, 0.6, 150, 0.15, 0.06, 15, "
                  "0.3127, 0.329, 210]\n");
  for (const char* name : {"wall.toml", "wall.toml.bak"}) {
    EXPECT_THAT(
        run_shell(fmt::format(
            "cat readings.txt >> show/wall.toml; cp show/wall.toml before; unshare -rm sh -c "
            "'mount --bind show/{0} show/{0}; ! \"$0\" match show/wall.toml' \"$0\" && "
            "cmp before show/wall.toml && sed -i '$d' show/wall.toml",
            name)),
        HasSubstr("Device or resource busy"));
    expect_unchanged();
  }
}

TEST_F(Saving, RenamesBackupOfUser) {
  directory.write("show/wall.toml.bak", "copied by hand");
  save_blur(1);
  const std::string first_save = directory.read(file);
  save_blur(2);
  EXPECT_EQ(directory.read("show/wall.toml-2.bak"), "copied by hand");
  EXPECT_EQ(directory.read("show/wall.toml.bak"), first_save);
  EXPECT_FALSE(is_present(directory / "show/wall.toml-3.bak"));

  fs::remove(directory / "show/wall.toml.bak");
  fs::create_symlink(directory.write("notes.txt", "notes"), directory / "show/wall.toml.bak");
  save_blur(3);
  EXPECT_EQ(directory.read("notes.txt"), "notes");
}

TEST_F(Saving, SaveWithoutChangesRestrictsBackup) {
  save_blur(1);
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  save_blur(1);
  EXPECT_EQ(run_shell("stat -c %a show/wall.toml.bak"), "600\n");
}

TEST_F(Saving, KeepsEachSpellingOfOnePath) {
  const std::string text =
      fmt::format("{}mask = '{}/show/a.cube'\n", kWall, directory.path().string());
  directory.write(file, text);
  save_blur(1);
  EXPECT_EQ(directory.read(file), text + "blur = 1\n");
}

TEST_F(Saving, StoredPresetPinsScreenNames) {
  const std::string text = format_wall(with_preset_stored(parse_wall(kWall, ""), "day"), kWall);
  const Wall wall = parse_wall("[[screen]]\nname = 'new'\nresolution = [8, 8]\n" + text, "");
  EXPECT_EQ(wall.screens[1].name, wall.presets.at("day").front().target);
}

TEST_F(Saving, RelativePathsFollowSwitchedLink) {
  const std::string text =
      fmt::format("{}mask = '{}/show/fixed.png'\n", kWall, directory.path().string());
  directory.write("show/wall.toml", text);
  directory.write("next/wall.toml", text);
  fs::create_directory_symlink("show", directory / "current");
  Document document = Document::open(directory / "current/wall.toml");
  document.edit({{"1", "blur", 1.0}});
  fs::remove(directory / "current");
  fs::create_directory_symlink("next", directory / "current");
  document.follow_file();
  EXPECT_EQ(document.wall().screens[0].lut, directory / "next/a.cube");
  document.save_as(document.path());
  EXPECT_EQ(directory.read("next/wall.toml"), text + "blur = 1\n");
  document.undo();
  EXPECT_EQ(document.wall().screens[0].lut, directory / "next/a.cube");
  EXPECT_EQ(document.wall().screens[0].mask, directory / "show/fixed.png");
}

TEST_F(Saving, RelativePathsAndAutosaveFollowRenamedDirectory) {
  const Path working_directory = fs::current_path();
  Document by_absolute_path = Document::open(file);
  fs::current_path(directory / "show");
  Document by_relative_path = Document::open("wall.toml");
  by_relative_path.edit({{"1", "blur", 1.0}});
  {
    Autosave autosave;
    autosave.flush(by_relative_path);
    fs::rename(directory / "show", directory / "renamed");
    by_relative_path.follow_file();
    autosave.flush(by_relative_path);
  }
  file = directory / "renamed/wall.toml";
  EXPECT_EQ(restore_wall().screens[0].blur, 1);
  by_relative_path.save_as("wall.toml");
  fs::current_path(working_directory);
  EXPECT_EQ(directory.read(file), std::string(kWall) + "blur = 1\n");
  by_absolute_path.save_as(directory / "renamed/other.toml");
  EXPECT_EQ(directory.read("renamed/other.toml"), kWall);
}

TEST_F(Saving, UndoneEditStaysUndoneOnFullStateDisk) {
  Document document = Document::open(file);
  {
    Autosave autosave;
    document.edit({{"1", "blur", 1.0}});
    document.end_step();
    document.edit({{"1", "tint", 0.5}});
    autosave.flush(document);
    const FileSizeLimit limit(0);
    document.undo();
    autosave.flush(document);
    EXPECT_EQ(autosave.find_copy(document), nullptr);
  }
  EXPECT_EQ(restore_wall().screens[0].tint, 0);
}

TEST_F(Saving, RestoredEditSurvivesFullStateDiskUntilUndone) {
  Document edited = Document::open(file);
  edited.edit({{"1", "blur", 1.0}});
  Autosave().flush(edited);
  for (const bool undoes : {false, true}) {
    const FileSizeLimit limit(0);
    Document document = Document::open(file);
    Autosave autosave;
    autosave.look_for_leftovers(document);
    autosave.restore_leftovers(document);
    ASSERT_EQ(document.wall().screens[0].blur, 1);
    EXPECT_NE(autosave.find_copy(document), nullptr);
    if (undoes) {
      document.undo();
    } else {
      document.edit({{"1", "tint", 0.5}});
    }
    autosave.flush(document);
    EXPECT_EQ(autosave.find_copy(document), nullptr);
  }
  EXPECT_EQ(restore_wall().screens[0].blur, 0);
}

constexpr std::string_view kCommentedWall = R"(# NOTE 1
[wall]  # NOTE 2
playlist = [  # NOTE 3
  'a#.png',   # NOTE 4
  # "c.png", # NOTE 5
  "b.png" # NOTE 6
  , "d\"#.png"
  # NOTE 7
]
target_white = [0.31, # NOTE 8
  0.33]
[presets]
night = [
  "wall.volume=0",  # NOTE 9
  "all.brightness=0.4",  # NOTE 10
]
empty = [ # NOTE 11
]
# NOTE 12
[[screen]]  # NOTE 13
resolution = [8, 8]
position = [0, 0]  # NOTE 14
mesh_points = [2, 2]
mesh = [1, 0, 0, 0,  # NOTE 15
  0, 0, 0, 0]

# NOTE 16
[[screen]]
resolution = [8, 8]  # NOTE 17
)";

TEST(SavedComments, FollowTheirListEntries) {
  const Wall wall = with(parse_wall(kCommentedWall, ""), {R"(wall.playlist=["new.png", "b.png"])"});
  EXPECT_THAT(format_wall(wall, kCommentedWall), HasSubstr(R"(playlist = [  # NOTE 3
  "new.png",
  # NOTE 4
  # "c.png", # NOTE 5
  "b.png", # NOTE 6
  # NOTE 7
]
)"));
  const Wall reordered =
      with(parse_wall(kCommentedWall, ""), {R"(wall.playlist=["b.png", "a#.png", 'd"#.png'])"});
  EXPECT_THAT(format_wall(reordered, kCommentedWall),
              HasSubstr("  \"b.png\", # NOTE 6\n  'a#.png',   # NOTE 4\n"));
}

TEST(SavedComments, SurviveAnyEdits) {
  const std::vector<std::function<void(Wall&)>> edits{
      [](Wall& wall) { wall.playlist.clear(); },
      [](Wall& wall) { wall.playlist.emplace_back("e.png"); },
      [](Wall& wall) { std::ranges::reverse(wall.playlist); },
      [](Wall& wall) { wall.target_white = NamedWhite::kNative; },
      [](Wall& wall) { wall = with_preset_stored(wall, "night"); },
      [](Wall& wall) { wall = with_preset_stored(wall, "empty"); },
      [](Wall& wall) { wall.presets.erase("night"); },
      [](Wall& wall) { wall.presets.clear(); },
      [](Wall& wall) { wall.screens[0].position.reset(); },
      [](Wall& wall) { wall.screens[0].mesh.clear(); },
      [](Wall& wall) { wall = with_screen_added(wall); },
      [](Wall& wall) { wall = without_screens(wall, wall.screens.size() > 1 ? 1U : 0U); }};
  EXPECT_TRUE(rc::check([&] {
    Wall wall = parse_wall(kCommentedWall, "");
    for (int count = 0; count < 3; ++count) (*rc::gen::elementOf(edits))(wall);
    const std::string text = format_wall(wall, kCommentedWall);
    RC_ASSERT(parse_wall(text, "") == wall);
    RC_ASSERT(text.starts_with("# NOTE 1\n[wall]  # NOTE 2\n"));  // patched, not reformatted
    for (int number = 1; number <= 17; ++number)
      RC_ASSERT(text.contains(fmt::format("# NOTE {}\n", number)));
  }));
}

TEST(SavedComments, SurviveNewLayout) {
  const std::string text =
      "screen = [{resolution = [8, 8], name = '#1'},  # first\n  {resolution = [8, 8]}]  # "
      "second\n";
  EXPECT_THAT(format_wall(without_screens(parse_wall(text, ""), 1), text),
              ::testing::StartsWith("# first\n# second\nversion = 1\n"));
}

}  // namespace
}  // namespace mullion::test
