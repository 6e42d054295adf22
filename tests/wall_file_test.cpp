#include <rapidcheck.h>

#include <regex>

#include "tests/support/helpers.h"
#include "wall/document.h"
#include "wall/layout.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

constexpr std::string_view kLobby = R"(# The lobby, measured in März
version = 1

[wall]
fit = "cover"    # fill it

[[screen]]
name = "展厅"  # left
resolution = [1920, 1080]
size = [1209.6, 680.4]
gain = [
  1.0,   # red
  0.90,  # green
  1.0,
]

# The spare panel
[[screen]]
resolution = [1920, 1080]
size = [680.4, 1209.6]
rotation = 90
gamma = 1.1 # by eye
)";

std::string replaced(std::string_view text, const std::string& pattern, const std::string& by) {
  return std::regex_replace(std::string(text), std::regex(pattern), by);
}

std::string error_in(const std::string& text) {
  return error_from([&] { static_cast<void>(parse_wall(text, "w.toml")); });
}

TEST(WallFile, GivesValuesAndDefaults) {
  const Wall wall = parse_wall(kLobby, "");
  EXPECT_EQ(wall.fit, Fit::kCover);
  EXPECT_TRUE(wall.dither);
  ASSERT_EQ(wall.screens.size(), 2U);
  EXPECT_EQ(wall.screens[0].name, "展厅");
  EXPECT_EQ(wall.screens[0].gain, (Triple{1, 0.9, 1}));
  EXPECT_EQ(wall.screens[1].name, "2");
  EXPECT_EQ(wall.screens[1].gamma, (Triple{1.1, 1.1, 1.1}));
  EXPECT_EQ(lay_out(wall).screens[1], (Rect{1209.6, 0, 680.4, 1209.6}));
}

TEST(WallFile, ReadsTheSameAsPeopleSaveIt) {
  const Wall clean = parse_wall(kLobby, "");
  EXPECT_EQ(parse_wall(replaced(kLobby, "\n", "\r\n"), ""), clean);
  EXPECT_EQ(parse_wall("\xef\xbb\xbf" + std::string(kLobby), ""), clean);
  EXPECT_EQ(parse_wall(replaced(replaced(replaced(kLobby, "screen", "Screen"), "gain", "GAIN"),
                                "cover", "Cover"),
                       ""),
            clean);
}

TEST(WallFile, NamesTheLineAndTheCause) {
  const std::string screen = "[[screen]]\nresolution = [8, 8]\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {screen + "brigthness = 1",
       R"(w.toml:3: unknown key "brigthness"; the nearest is "brightness")"},
      {screen + "blur = 22", "w.toml:3: blur must be a number from 0 to 21, not 22"},
      {screen + "blur = nan", "w.toml:3: blur must be a number from 0 to 21, not nan"},
      {screen + "gain = [1, inf, 1]", "w.toml:3: gain must be one number or [red, green, blue]"},
      {screen + "gain = [1, 1]", "not [1, 1]"},
      {screen + "tint = \"warm\"", "w.toml:3: tint must be a number from -1 to 1, not \"warm\""},
      {screen + "tint = {}", "w.toml:3: tint must be a number"},
      {screen + "tint = 0,5", "w.toml:3: "},
      {screen + "rotation = 45", "w.toml:3: rotation must be 0, 90, 180 or 270"},
      {screen + "name = \"../x\"", "w.toml:3: name must be text"},
      {screen + "name = \"all\"", "w.toml:3: name must be text"},
      {screen + "fit = \"cover\"", "w.toml:3: \"fit\" is a key of the wall"},
      {screen + "blur = 1\nBlur = 2", "w.toml:4: \"Blur\" is also written in another letter case"},
      {screen + screen + "name = \"1\"", "w.toml:5: two screens are named \"1\""},
      {screen + screen + "size = [1, 1]", "w.toml:5: size must be given for all screens or none"},
      {"version = 2\nwarp = 1\n", "w.toml:1: version 2 needs a newer Mullion"},
      {"blur = 1\n" + screen, "w.toml:1: \"blur\" belongs under a [[screen]]"},
      {"[[screens]]\n", "the nearest is \"screen\""},
      {"[screen]\nresolution = [8, 8]", "w.toml:1: each screen starts with [[screen]]"},
      {"[[screen]]\nblur = 1", "w.toml:1: this screen needs a resolution"},
      {"[[screen]]\nresolution = [16385, 8]", "w.toml:2: resolution must be [width, height]"},
      {"[[screen]]\nresolution = [8.5, 8]", "w.toml:2: resolution must be [width, height]"},
      {"", "w.toml: no screens"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(error_in(text), HasSubstr(message));
}

TEST(WallFile, RefusesWallsBeyondTheLimits) {
  const auto screens = [](int count, std::string_view resolution) {
    std::string text;
    while (count-- > 0) text += fmt::format("[[screen]]\nresolution = {}\n", resolution);
    return text;
  };
  EXPECT_EQ(error_in(screens(64, "[3840, 2160]")), "no error");
  EXPECT_EQ(error_in(screens(65, "[8, 8]")), "w.toml:129: a wall has at most 64 screens");
  EXPECT_THAT(error_in(screens(3, "[16384, 16384]")), HasSubstr("w.toml:6: a wall has at most"));
}

TEST(WallFile, ASaveTouchesOnlyWhatChanged) {
  const Wall wall =
      with(parse_wall(kLobby, ""), {"展厅.gain=[1, 0.9, 0.85]", "展厅.name=Größe",
                                    "2.gamma=[1, 1.1, 1]", "2.blur=1.5", "wall.dither=false"});
  std::string expected = replaced(kLobby, "  1.0,\n\\]", "  0.85,\n]");
  expected = replaced(expected, "展厅", "Größe");
  expected = replaced(expected, "1.1 # by eye", "[1, 1.1, 1] # by eye\nblur = 1.5");
  expected = replaced(expected, "fill it", "fill it\ndither = false");
  EXPECT_EQ(format_wall(wall, kLobby), expected);
  EXPECT_EQ(format_wall(wall, "\xef\xbb\xbf" + replaced(kLobby, "\n", "\r\n")),
            "\xef\xbb\xbf" + replaced(expected, "\n", "\r\n"));
}

TEST(WallFile, ANewFileHasShortNumbers) {
  EXPECT_EQ(format_wall(with(make_grid({1, 1}, {64, 32}), {"1.size=[1209.6, 680.4]"})),
            "version = 1\n\n[wall]\n\n[[screen]]\nname = \"1\"\nresolution = [64, 32]\n"
            "position = [0, 0]\nsize = [1209.6, 680.4]\n");
}

TEST(WallFile, AnyEditSurvivesASaveInAnyStyleOfToml) {
  const std::vector<std::string> styles{std::string(kLobby),
                                        "[[screen]]\nresolution = [8, 8] # no last line end",
                                        "[[screen]]\nresolution = [8, 8]\nblur = 2",
                                        "wall.fit = 'cover'\nscreen = [{name = 'ü', resolution = "
                                        "[8, 8], blur = 1}, {resolution = [4, 4]}]\n",
                                        "wall = {}\n[[screen]]\nresolution = [8, 8]\n",
                                        "\xef\xbb\xbfWall = { Dither = true }\r\n[[SCREEN]]\r\n  "
                                        "Resolution=[8,8]\r\n  name = \"\"\"x\"\"\"\r\n",
                                        "  [[screen]]\n\tresolution = [8, 8]\n  [wall]"};
  const std::vector<std::string> edits{
      "wall.fit=stretch", "wall.dither=false", "all.blur=0.1",  "all.gain=[0.1, 0.2, 0.3]",
      "all.lift=1e-5",    "all.transfer=2.2",  "all.gamma=0.7", R"(all.monitor=a"b\c # 展)"};
  EXPECT_TRUE(rc::check([&] {
    const auto chosen = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(edits));
    for (const std::string& style : styles) {
      const Wall wall = with(parse_wall(style, ""), chosen);
      RC_ASSERT(parse_wall(format_wall(wall, style), "") == wall);
    }
  }));
}

TEST(Assignment, TakesTomlOrABareStringInOrder) {
  const Wall wall =
      with(make_grid({2, 1}, {8, 8}), {"all.blur=2", "2.blur=.5", "2.gain=[1,0.9,0.8]",
                                       "wall.fit=cover", "1.name=7", "7.monitor=DP-1"});
  EXPECT_EQ(wall.screens[0].blur, 2);
  EXPECT_EQ(wall.screens[1].blur, 0.5);
  EXPECT_EQ(wall.screens[1].gain, (Triple{1, 0.9, 0.8}));
  EXPECT_EQ(wall.fit, Fit::kCover);
  EXPECT_EQ(wall.screens[0].monitor, "DP-1");
}

TEST(Assignment, SurvivesBeingWrittenAsText) {
  const Assignment assignment{"a=b", "gain", Numbers{0.1, 1, 2}};
  EXPECT_EQ(to_text(assignment), "a=b.gain=[0.1, 1, 2]");
  EXPECT_EQ(parse_assignment(to_text(assignment)), assignment);
}

TEST(Document, UndoesAWholeDragAsOneStep) {
  Document document(make_grid({1, 1}, {8, 8}));
  for (const double blur : {1.0, 2.0, 3.0}) document.edit({{"1", "blur", blur}});
  document.end_step();
  document.edit({{"1", "blur", 4.0}});
  document.undo();
  EXPECT_EQ(document.wall().screens[0].blur, 3);
  document.undo();
  EXPECT_FALSE(document.has_unsaved_edits());
  EXPECT_FALSE(document.can_undo());
  document.redo();
  EXPECT_EQ(document.wall().screens[0].blur, 3);
  document.edit({{"1", "tint", 0.5}});
  EXPECT_FALSE(document.can_redo());
}

TEST(Document, ARefusedCommandChangesNothing) {
  Document document(make_grid({1, 1}, {8, 8}));
  EXPECT_THAT(error_from([&] { document.edit({{"1", "blur", 1.0}, {"9", "blur", 1.0}}); }),
              HasSubstr("no screen is named \"9\""));
  EXPECT_FALSE(document.has_unsaved_edits());
}

TEST(Document, ASaveKeepsThePreviousVersionTheLinkAndThePermissions) {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  fs::permissions(folder.write("real.toml", kLobby),
                  fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.toml", folder / "wall.toml");
  Document document = Document::open(folder / "wall.toml");
  document.edit({{"2", "blur", 1.0}});
  document.save_as(document.path());
  document.save_as(document.path());
  EXPECT_EQ(folder.read("wall.toml.bak"), kLobby);
  EXPECT_EQ(folder.read("real.toml"), std::string(kLobby) + "blur = 1\n");
  EXPECT_EQ(fs::status(folder / "real.toml").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_FALSE(document.has_unsaved_edits());
}

TEST(Document, ASaveKeepsWhatAnEditorChangedMeanwhile) {
  const ScratchFolder folder;
  Document document = Document::open(folder.write("wall.toml", kLobby));
  document.edit({{"2", "blur", 1.0}});
  const std::string edited = std::string(kLobby) + "monitor = \"DP-2\"  # moved\n";
  folder.write("wall.toml", edited);
  document.save_as(document.path());
  EXPECT_EQ(folder.read("wall.toml"), edited + "blur = 1\n");
  EXPECT_EQ(document.wall().screens[1].monitor, "DP-2");

  folder.write("wall.toml", edited + "half typed");
  EXPECT_THAT(error_from([&] { document.save_as(document.path()); }),
              HasSubstr("was changed by another program"));
  EXPECT_EQ(folder.read("wall.toml"), edited + "half typed");
}

TEST(Document, PathsKeepTheirSpellingAndFollowASaveElsewhere) {
  const ScratchFolder folder;
  const std::string text =
      "[wall]\nplaylist = [\n  './a.mp4',  # first\n]\n[[screen]]\nresolution = [8, 8]\n";
  Document document = Document::open(folder.write("show/wall.toml", text));
  EXPECT_EQ(document.wall().playlist, Texts{folder / "show/a.mp4"});
  document.edit({{"wall", "playlist", Texts{folder / "show/a.mp4", folder / "show/films/b.mp4"}}});
  document.save_as(document.path());
  EXPECT_THAT(folder.read("show/wall.toml"),
              HasSubstr("  './a.mp4',  # first\n  \"films/b.mp4\",\n]"));
  document.save_as(folder / "wall.toml");
  EXPECT_THAT(folder.read("wall.toml"),
              HasSubstr("  \"show/a.mp4\",  # first\n  \"show/films/b.mp4\",\n]"));
}

TEST(Document, AFailedSaveLeavesTheEditsUnsaved) {
  const ScratchFolder folder;
  Document document(make_grid({1, 1}, {8, 8}));
  document.edit({{"1", "blur", 1.0}});
  EXPECT_THAT(error_from([&] { document.save_as(folder / "absent/wall.toml"); }),
              HasSubstr("absent/wall.toml: No such file or directory"));
  EXPECT_TRUE(document.has_unsaved_edits());
}

}  // namespace
}  // namespace mullion::test
