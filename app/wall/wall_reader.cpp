#include "wall/wall_reader.h"

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "wall/presets.h"
#include "wall/toml_tree.h"

namespace mullion {
namespace {

class WallReader {
 public:
  explicit WallReader(std::string_view file) : file_(file) {}

  Wall read(std::string_view text) {
    const toml::table root = parse(text);
    check_version(root);  // first, since a newer file will have keys that are unknown here
    for (const auto& [key, node] : entries_of(root)) {
      const std::string name = ascii_lower(key);
      if (name == "wall") {
        read_table(*node, Scope::kWall);
      } else if (name == "screen") {
        read_screens(*node);
      } else if (name == "presets") {
        read_presets(*node);
      } else if (name != "version") {
        refuse_top_level_key(key, *node);
      }
    }
    if (wall_.screens.empty()) {
      throw Error("{}: no screens; add a [[screen]] with a resolution", file_);
    }
    if (const auto conflict = find_conflict(wall_)) {
      const toml::table& screen = *screen_tables_.at(conflict->screen);
      const toml::node* culprit = find_node(screen, conflict->key);
      fail(culprit != nullptr ? *culprit : screen, conflict->message);
    }
    return wall_;
  }

 private:
  using Entry = std::pair<std::string_view, const toml::node*>;

  [[noreturn]] void fail(const toml::node& node, std::string_view cause) const {
    throw Error("{}:{}: {}", file_, node.source().begin.line, cause);
  }

  [[nodiscard]] toml::table parse(std::string_view text) const {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      const bool is_at_comma = error.description().ends_with("saw ','");
      throw Error(
          "{}:{}: {}{}", file_, error.source().begin.line, error.description(),
          is_at_comma ? " (a number takes a decimal point, and a list takes [brackets])" : "");
    }
  }

  /// In the file's order, so that the fault reported is the first.
  [[nodiscard]] std::vector<Entry> entries_of(const toml::table& table) const {
    std::vector<Entry> entries;
    for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    std::set<std::string> seen;
    for (const auto& [key, node] : entries) {
      if (seen.insert(ascii_lower(key)).second) continue;
      fail(*node, fmt::format("\"{}\" is also written in another letter case; use one", key));
    }
    return entries;
  }

  void check_version(const toml::table& root) const {
    const toml::node* node = find_node(root, "version");
    if (node == nullptr) return;
    const std::int64_t version = node->value_exact<std::int64_t>().value_or(0);
    if (version < 1)
      fail(*node, fmt::format("version must be the number {}, without quotes", kWallFileVersion));
    if (version > kWallFileVersion) {
      fail(*node, fmt::format("version {} needs a newer Mullion; this one reads version {}",
                              version, kWallFileVersion));
    }
  }

  [[noreturn]] void refuse_top_level_key(std::string_view key, const toml::node& node) const {
    const auto misplaced = std::ranges::find(parameters(), ascii_lower(key), &Parameter::key);
    if (misplaced != parameters().end()) {
      fail(node, fmt::format("\"{}\" belongs under {}", key,
                             misplaced->member.scope == Scope::kWall ? "[wall]" : "a [[screen]]"));
    }
    constexpr std::array<std::string_view, 4> kKeys{"version", "wall", "screen", "presets"};
    fail(node, fmt::format(R"(unknown key "{}"; the nearest is "{}")", key,
                           nearest(ascii_lower(key), kKeys)));
  }

  void read_screens(const toml::node& node) {
    const toml::array* screens = node.as_array();
    if (screens == nullptr) fail(node, "each screen starts with [[screen]], in double brackets");
    if (screens->size() > kMaxScreens) {
      fail((*screens)[kMaxScreens], fmt::format("a wall has at most {} screens", kMaxScreens));
    }
    for (const toml::node& screen : *screens) {
      wall_.screens.push_back({.name = default_screen_name(wall_.screens.size())});
      read_table(screen, Scope::kScreen);
      screen_tables_.push_back(screen.as_table());
      if (wall_.screens.back().resolution == Size{}) {
        fail(screen, "this screen needs a resolution, such as resolution = [1920, 1080]");
      }
    }
  }

  void read_presets(const toml::node& node) {
    const toml::table* table = node.as_table();
    if (table == nullptr || table->is_inline()) fail(node, "presets start with a line [presets]");
    for (const auto& [key, entry] : *table) {
      const std::string name(key.str());
      const toml::array* lines = entry.as_array();
      if (lines == nullptr || !std::ranges::all_of(*lines, &toml::node::is_string))
        fail(entry, R"(a preset is a list of texts as for --set, such as ["all.brightness=0.5"])");
      const toml::node* culprit = &entry;
      try {
        check_new_preset(wall_, name);
        Command& command = wall_.presets[name];
        for (const toml::node& line : *lines) {
          culprit = &line;
          command.push_back(parse_assignment(line.as_string()->get()));
        }
      } catch (const Error& error) {
        fail(*culprit, error.what());
      }
    }
  }

  /// Into the wall's own members, or its last screen's.
  void read_table(const toml::node& node, Scope scope) {
    const toml::table* table = node.as_table();
    if (table == nullptr) {
      fail(node, scope == Scope::kWall ? "wall must be one table, written [wall]"
                                       : "each screen must be a table, written [[screen]]");
    }
    for (const auto& [key, entry] : entries_of(*table)) {
      try {
        const Parameter& parameter = find_parameter(scope, key);
        const auto value = value_of(*entry);
        if (!value) throw Error("{} must be {}", parameter.key, parameter.expectation());
        parameter.member.set(wall_, wall_.screens.size() - 1, parameter.checked(*value));
      } catch (const Error& error) {
        fail(*entry, error.what());
      }
    }
  }

  std::string_view file_;
  Wall wall_;
  std::vector<const toml::table*> screen_tables_;
};

}  // namespace

Wall parse_wall(std::string_view text, std::string_view file) {
  return WallReader(file).read(text);
}

}  // namespace mullion
