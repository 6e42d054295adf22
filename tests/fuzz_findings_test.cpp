// What the fuzzer has found, cut down to what matters.
#include "tests/fuzz/parsers.h"
#include "tests/support/helpers.h"
#include "wall/arrange.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

using namespace std::string_view_literals;

std::string outcome(std::string_view parser, std::string_view bytes) {
  return error_from([&] { find_parser(parser).parse(bytes); });
}

TEST(Fuzzer, StartsFromInputsThatParse) {
  for (const Parser& parser : parsers()) {
    for (const std::string_view seed : parser.seeds)
      EXPECT_EQ(outcome(parser.name, seed), "no error") << parser.name;
  }
}

TEST(FuzzFinding, AddingAScreenToAFileInAnotherLetterCase) {
  constexpr auto kText = "# kept\n[[Screen]]\nresolution = [8, 8]\n"sv;
  const Wall longer = with_screen_added(parse_wall(kText, ""));
  const std::string text = format_wall(longer, kText);
  EXPECT_THAT(text, ::testing::StartsWith(std::string(kText)));
  EXPECT_EQ(parse_wall(text, ""), longer);
}

TEST(FuzzFinding, TextBeyondUnicodeThatCouldNotBeSaved) {
  EXPECT_THAT(outcome("wall", "--set 1.mask=\xf5\x8f\x90\x8c"), HasSubstr("must be a path"));
  EXPECT_EQ(outcome("wall", "--set 1.name=\xf4\x8f\xbf\xbf"), "no error");
}

TEST(FuzzFinding, ReadingsThatAreAllFreeText) {
  EXPECT_THAT(outcome("readings", "BEGIN_ARGYLL_X\nBEGIN_DATA_FORMAT\n"), HasSubstr("no table"));
}

}  // namespace
}  // namespace mullion::test
