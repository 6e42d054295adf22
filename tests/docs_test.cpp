// The manual's reference tables are made from the program's own. A failure prints the right text.
#include "media/patterns.h"
#include "remote/api.h"
#include "tests/support/helpers.h"
#include "wall/parameters.h"
#include "wall/toml_value.h"
#include "wall/wall_reader.h"

namespace mullion::test {
namespace {

class Manual : public ::testing::Test {
 protected:
  static std::string page(const Path& name) {
    return read_file(MULLION_SOURCE_FOLDER / name, kMebibyte);
  }

  static void expect_table(const Path& name, const std::string& table) {
    EXPECT_NE(page(name).find(table), std::string::npos) << name << " should have:\n\n"
                                                         << table << '\n';
  }
};

TEST_F(Manual, ListsEveryKey) {
  std::string table = "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : parameters()) {
    const auto value = parameter.default_value();
    const bool has_default =
        value && error_from([&] { static_cast<void>(parameter.checked(*value)); }) == "no error";
    table += fmt::format("| `{}`{} | {} | {} | {} |\n", parameter.key,
                         parameter.member.scope == Scope::kWall ? " in `[wall]`" : "",
                         parameter.expectation(),
                         has_default ? fmt::format("`{}`", to_toml(*value)) : "", parameter.help);
  }
  expect_table("docs/wall-file.md", table);
}

TEST_F(Manual, ListsEveryPattern) {
  std::string table = "| Name | Use |\n|---|---|\n";
  for (const Pattern& pattern : patterns())
    table += fmt::format("| `{}` | {} |\n", pattern.name, pattern.help);
  expect_table("docs/panel.md", table);
}

TEST_F(Manual, ListsEveryRemoteCall) {
  std::string table = "| Path | Methods | Meaning |\n|---|---|---|\n";
  for (const auto& [path, methods, help] : remote::describe_routes())
    table += fmt::format("| `{}` | {} | {} |\n", path, methods, help);
  expect_table("docs/remote.md", table);
}

TEST_F(Manual, HasExampleWallsThatOpen) {
  for (const char* name : {"README.md", "docs/nodes.md", "docs/wall-file.md"}) {
    const std::string text = page(name);
    const std::size_t start = text.find("```toml\n") + 8;
    EXPECT_EQ(parse_wall(text.substr(start, text.find("```", start) - start), name).screens.size(),
              2U);
  }
}

}  // namespace
}  // namespace mullion::test
