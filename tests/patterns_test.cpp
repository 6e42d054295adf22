#include "media/patterns.h"

#include "tests/support/helpers.h"

namespace mullion::test {
namespace {

std::vector<Image> render_pattern(std::string_view name, const Wall& wall, std::int64_t tick = 0) {
  Frame frame;
  const auto clip = find_pattern(name).make(lay_out(wall), 60);
  clip->seek_frame(tick);
  clip->next(frame);
  return render_wall(*make_cpu_backend(), frame, wall);
}

TEST(Patterns, GiveTheirStatedCodesOnEveryScreen) {
  const Wall wall = make_grid({2, 2}, {768, 90}, 10);
  const auto top_row = [&](std::string_view name, int columns) {
    const std::vector<Image> screens = render_pattern(name, wall);
    std::vector<Rgba8> colours;
    for (int column = 0; column < columns; ++column)
      colours.push_back(screens[3].row(0)[(2 * column + 1) * 384 / columns]);
    return colours;
  };
  const auto greys = [](unsigned first, unsigned step, unsigned count) {
    std::vector<Rgba8> colours;
    for (unsigned code = first; colours.size() < count; code += step)
      colours.push_back(code * 0x010101U | kOpaque);
    return colours;
  };
  EXPECT_EQ(top_row("grey", 3), greys(128, 0, 3));
  EXPECT_EQ(top_row("ramp", 256), greys(0, 1, 256));
  EXPECT_EQ(top_row("steps", 16), greys(0, 17, 16));
  EXPECT_EQ(top_row("near-black", 12), greys(0, 2, 12));
  EXPECT_EQ(top_row("near-white", 12), greys(233, 2, 12));
  EXPECT_EQ(
      top_row("bars", 8),
      (std::vector{rgba8(191, 191, 191), rgba8(191, 191, 0), rgba8(0, 191, 191), rgba8(0, 191, 0),
                   rgba8(191, 0, 191), rgba8(191, 0, 0), rgba8(0, 0, 191), kOpaque}));
}

TEST(Patterns, MoveOnlyWhereTheySaySoOnWallsOfAnyShape) {
  for (const Size screen : {Size{1, 1}, Size{300, 2}, Size{2, 300}, Size{64, 48}}) {
    const Wall wall = make_grid({1, 1}, screen);
    for (const Pattern& pattern : patterns()) {
      const int change = largest_difference(render_pattern(pattern.name, wall, 0)[0],
                                            render_pattern(pattern.name, wall, 100)[0]);
      const bool moves = pattern.name == "demo" || pattern.name == "moving-bar";
      if (!moves || screen.width == 64) {
        EXPECT_EQ(change > 0, moves) << pattern.name;
      }
    }
  }
}

}  // namespace
}  // namespace mullion::test
