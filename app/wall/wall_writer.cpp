#include "wall/wall_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/log.h"
#include "support/text.h"
#include "wall/commands.h"
#include "wall/list_patch.h"
#include "wall/toml_tree.h"
#include "wall/toml_value.h"
#include "wall/wall_reader.h"

namespace mullion {
namespace {

using namespace std::string_literals;

/// A path is identified by its text, and a number by its index.
std::vector<ListElement> list_elements(const Value& list) {
  std::vector<ListElement> elements;
  if (const auto* numbers = std::get_if<Numbers>(&list)) {
    for (const double number : *numbers)
      elements.push_back({std::to_string(elements.size()), to_toml(number)});
  } else {
    for (const std::string& text : std::get<Texts>(list)) elements.push_back({text, to_toml(text)});
  }
  return elements;
}

/// An assignment is identified by what it sets.
std::vector<ListElement> list_elements(const Command& command) {
  std::vector<ListElement> elements;
  for (const Assignment& assignment : command)
    elements.push_back({assignment.target + '.' + assignment.key, to_toml(to_text(assignment))});
  return elements;
}

void rewrite_value(TextPatch& patch, const toml::node& node, const Value& value) {
  const auto before = value_of(node);
  if (node.is_array() && before &&
      (std::holds_alternative<Numbers>(value) || std::holds_alternative<Texts>(value))) {
    rewrite_list(patch, *node.as_array(), list_elements(*before), list_elements(value), false);
  } else {
    patch.replace(node, to_toml(value));
  }
}

toml::source_position end_of(const toml::table& table) {
  toml::source_position last = table.source().begin;
  for (const auto& [key, node] : table) last = std::max(last, node.source().end);
  return last;
}

/// Adds "key = value" in the way that the table is written: with a header, in braces, or as
/// dotted keys.
void add_entry(TextPatch& patch, const toml::table& table, const std::string& entry,
               bool is_first_added) {
  const toml::source_position last = end_of(table);
  if (!table.is_inline()) {
    const std::string_view start = patch.text_from(table);
    const std::string_view prefix =
        start.starts_with('[') ? "" : start.substr(0, start.find('.') + 1);
    patch.add_line_after(last, fmt::format("{}{}", prefix, entry));
  } else if (table.empty()) {
    patch.insert({last.line, last.column + 1}, is_first_added ? entry : ", " + entry);
  } else {
    patch.insert(last, ", " + entry);
  }
}

/// The parameters of one scope whose values differ between two walls, with the newer value.
std::vector<std::pair<std::string_view, Value>> changes(const Wall& before, const Wall& after,
                                                        Scope scope) {
  std::vector<std::pair<std::string_view, Value>> changed;
  for (const Parameter& parameter : parameters()) {
    if (parameter.member.scope != scope) continue;
    const auto value = parameter.member.get(after, 0);
    if (value && value != parameter.member.get(before, 0)) {
      changed.emplace_back(parameter.key, *value);
    }
  }
  return changed;
}

std::string entry_for(std::string_view key, const Value& value) {
  return fmt::format("{} = {}", key, to_toml(value));
}

void patch_table(TextPatch& patch, const toml::table& table,
                 const std::vector<std::pair<std::string_view, Value>>& changed) {
  bool is_first_added = true;
  for (const auto& [key, value] : changed) {
    if (const toml::node* node = find_node(table, key)) {
      rewrite_value(patch, *node, value);
    } else {
      add_entry(patch, table, entry_for(key, value), std::exchange(is_first_added, false));
    }
  }
}

/// A position or a size can go back to its default, which no value stands for.
std::string without_unset_keys(const std::string& text, const Wall& wall) {
  const toml::table root = toml::parse(text);
  TextPatch patch(text);
  std::size_t index = 0;
  for (const toml::node& table : *find_node(root, "screen")->as_array()) {
    for (const Parameter& parameter : parameters()) {
      const toml::node* node = find_node(*table.as_table(), parameter.key);
      if (node != nullptr && !parameter.member.get(wall, index))
        patch.remove_lines(node->source().begin, node->source().end, false);
    }
    ++index;
  }
  return patch.result();
}

/// With one [[screen]] for each of the wall's. Those that are gone are known by their names.
std::string with_a_table_per_screen(const std::string& text, const Wall& wall) {
  const toml::table root = toml::parse(text);
  TextPatch patch(text);
  const toml::node* listed = find_node(root, "screen");
  const std::vector<Screen> before =
      listed != nullptr ? parse_wall(text, "").screens : std::vector<Screen>();
  std::size_t count = before.size();
  for (std::size_t index = before.size();
       listed != nullptr && index-- > 0 && count > wall.screens.size();) {
    if (std::ranges::count(wall.screens, before[index].name, &Screen::name) > 0) continue;
    const toml::table& table = *listed->as_array()->at(index).as_table();
    patch.remove_lines(table.source().begin, end_of(table), true);
    --count;
  }
  std::string header = "[[screen]]";  // in the file's letter case, which matters to TOML
  for (const auto& [key, node] : root) {
    if (&node == listed) header = fmt::format("[[{}]]", key.str());
  }
  for (; count < wall.screens.size(); ++count) {
    for (const std::string& line : {""s, header, entry_for("name", wall.screens[count].name)})
      patch.append_line(line);
  }
  return patch.result();
}

/// What `table` says, with the defaults for the rest. It need not make a valid wall.
Wall as_written(const toml::table* table, Scope scope) {
  Wall wall{.screens = {Screen{}}};
  for (const Parameter& parameter : parameters()) {
    const toml::node* node = table != nullptr && parameter.member.scope == scope
                                 ? find_node(*table, parameter.key)
                                 : nullptr;
    if (node != nullptr)
      parameter.member.set(wall, 0, parameter.checked(value_of(*node).value_or(false)));
  }
  return wall;
}

/// The targets of the presets that `original` does not already have.
std::set<std::string> list_new_preset_targets(const Wall& wall, const Wall& original) {
  std::set<std::string> targets;
  for (const auto& [name, command] : wall.presets) {
    if (original.presets.contains(name) && original.presets.at(name) == command) continue;
    for (const Assignment& assignment : command) targets.insert(assignment.target);
  }
  return targets;
}

/// A screen in `preset_targets` gets a name key even where that is its number, or a screen that is
/// inserted above it would take over its presets.
std::string with_values_patched(const std::string& text, const Wall& wall,
                                const std::set<std::string>& preset_targets) {
  const toml::table root = toml::parse(text);
  TextPatch patch(text);
  const toml::array& screens = *find_node(root, "screen")->as_array();
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    const toml::table& table = *screens.at(index).as_table();
    Wall before = as_written(&table, Scope::kScreen);
    if (before.screens[0].name.empty() && !preset_targets.contains(wall.screens[index].name))
      before.screens[0].name = default_screen_name(index);
    patch_table(patch, table, changes(before, {.screens = {wall.screens[index]}}, Scope::kScreen));
  }
  const toml::node* node = find_node(root, "wall");
  const toml::table* table = node != nullptr ? node->as_table() : nullptr;
  const auto changed = changes(as_written(table, Scope::kWall), wall, Scope::kWall);
  if (table != nullptr) {
    patch_table(patch, *table, changed);
  } else if (!changed.empty()) {
    patch.append_line("");
    patch.append_line("[wall]");
    for (const auto& [key, value] : changed) patch.append_line(entry_for(key, value));
  }
  return patch.result();
}

/// One assignment a line.
std::string preset_list(const Command& command, std::string_view newline) {
  std::string list = "[";
  for (const Assignment& assignment : command)
    list += fmt::format("{}  {},", newline, to_toml(to_text(assignment)));
  return fmt::format("{}{}]", list, newline);
}

void rewrite_preset(TextPatch& patch, const toml::array& lines, const Command& command) {
  Command before;
  for (const toml::node& line : lines) before.push_back(parse_assignment(line.value_or(""s)));
  if (before != command)
    rewrite_list(patch, lines, list_elements(before), list_elements(command), true);
}

std::string without_deleted_presets(const std::string& text, const Wall& wall) {
  const toml::table root = toml::parse(text);
  TextPatch patch(text);
  const toml::node* presets = find_node(root, "presets");
  if (presets == nullptr) return text;
  for (const auto& [name, node] : *presets->as_table()) {
    if (!wall.presets.contains(std::string(name.str())))
      patch.remove_lines(node.source().begin, node.source().end, false);
  }
  return patch.result();
}

std::string with_presets_patched(const std::string& text, const Wall& wall) {
  if (wall.presets.empty()) return text;
  const toml::table root = toml::parse(text);
  TextPatch patch(text);
  const toml::node* node = find_node(root, "presets");
  if (node == nullptr) {
    patch.append_line("");
    patch.append_line("[presets]");
    return with_presets_patched(patch.result(), wall);
  }
  const toml::table& table = *node->as_table();
  for (const auto& [name, command] : wall.presets) {
    if (const toml::array* lines = table.get_as<toml::array>(name)) {
      rewrite_preset(patch, *lines, command);
    } else {
      add_entry(patch, table,
                fmt::format("{} = {}", to_toml(name), preset_list(command, patch.newline())),
                false);
    }
  }
  return patch.result();
}

bool has_inline_screens(const std::string& text) {
  return find_node(toml::parse(text), "screen")->as_array()->front().as_table()->is_inline();
}

/// Nothing where the text is laid out in a way that the patches do not foresee.
std::optional<std::string> patched(std::string text, const Wall& wall, const Wall& original) try {
  if (!text.ends_with('\n')) text += !text.contains("\r\n") ? "\n" : "\r\n";
  text = with_values_patched(without_unset_keys(with_a_table_per_screen(text, wall), wall), wall,
                             list_new_preset_targets(wall, original));
  text = with_presets_patched(without_deleted_presets(text, wall), wall);
  return parse_wall(text, "") == wall ? std::optional(text) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

std::string format_wall(const Wall& wall, std::string_view original) {
  std::string comments;
  if (!original.empty()) {
    const Wall before = parse_wall(original, "the wall's previous text");
    std::string text(original);
    if (before == wall) return text;
    // Only whole lines can be taken out, and screens in braces need not have lines of their own.
    const auto keeps_keys = [](const Screen& a, const Screen& b) {
      return (!a.position || b.position) && (!a.size || b.size);
    };
    if (!has_inline_screens(text) || std::ranges::equal(before.screens, wall.screens, keeps_keys)) {
      if (auto result = patched(text, wall, before)) return *std::move(result);
    }
    for (const std::string_view comment : find_comments(original)) comments.append(comment) += '\n';
    log::warning("the wall file is reformatted, with any comments at its top");
  }
  if (auto text =
          patched(fmt::format("{}version = {}\n\n[wall]\n", comments, kWallFileVersion), wall, {}))
    return *std::move(text);
  throw Error("the wall cannot be written as a file; is the name of one of its files not UTF-8?");
}

}  // namespace mullion
