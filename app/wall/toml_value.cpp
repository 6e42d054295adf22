#include "wall/toml_value.h"

#include <fmt/format.h>

#include <sstream>

#include "support/text.h"
#include "wall/toml_tree.h"

namespace mullion {
namespace {

std::optional<double> number_of(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  return node.value_exact<double>();
}

}  // namespace

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* text = node.as_string()) return text->get();
  const toml::array* array = node.as_array();
  if (array == nullptr) return number_of(node);
  if (array->is_homogeneous<std::string>()) {
    Texts texts;
    for (const toml::node& element : *array) texts.push_back(element.as_string()->get());
    return texts;
  }
  Numbers numbers;
  for (const toml::node& element : *array) {
    const auto number = number_of(element);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

const toml::node* find_node(const toml::table& table, std::string_view key) {
  for (const auto& [name, node] : table) {
    if (ascii_lower(name.str()) == key) return &node;
  }
  return nullptr;
}

std::string to_toml(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::to_string(*flag);
  if (const auto* number = std::get_if<double>(&value)) return fmt::to_string(*number);
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    return fmt::format("[{}]", fmt::join(*numbers, ", "));
  }
  if (const auto* texts = std::get_if<Texts>(&value)) {
    Texts quoted;
    for (const std::string& text : *texts) quoted.push_back(to_toml(text));
    return fmt::format("[{}]", fmt::join(quoted, ", "));
  }
  const toml::value<std::string> text(std::get<std::string>(value));
  std::ostringstream quoted;
  quoted << toml::toml_formatter(text, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::optional<Value> from_toml(std::string_view text) {
  try {
    const toml::table table = toml::parse(fmt::format("value = {}", text));
    return table.size() == 1 ? value_of(*table.get("value")) : std::nullopt;
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace mullion
