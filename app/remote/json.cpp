#include "remote/json.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace mullion::remote {
namespace {

/// Whole numbers have no ".0", which clients with typed integers would refuse.
Json number_json(double number) {
  const bool is_whole = number == std::floor(number) && std::abs(number) < 1e15;
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

std::optional<Value> any_value_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return std::nullopt;
  if (std::ranges::all_of(json, &Json::is_number)) return json.get<Numbers>();
  if (std::ranges::all_of(json, &Json::is_string)) return json.get<Texts>();
  return std::nullopt;
}

}  // namespace

Json parse_json(std::string_view text) try {
  // Copying or printing a value recurses, and the keys of an object are searched in turn.
  std::size_t keys = 0;
  return Json::parse(text, [&keys](int depth, Json::parse_event_t event, const Json& /*value*/) {
    if (event == Json::parse_event_t::key) ++keys;
    if (depth > 8 || keys > 1000) throw Error("the JSON is too deep, or has too many keys");
    return true;
  });
} catch (const Json::exception&) {
  throw Error(R"(expected a JSON value, such as 0.5, [1, 0.9, 0.8] or "cover", not: {})",
              text.empty() ? "nothing" : shortened(text));
}

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return number_json(*number);
  if (const auto* numbers = std::get_if<Numbers>(&value)) {
    Json list = Json::array();
    std::ranges::transform(*numbers, std::back_inserter(list), number_json);
    return list;
  }
  return std::visit([](const auto& held) { return Json(held); }, value);
}

std::optional<bool> flag_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json == 0 || json == 1) return json == 1;
  return std::nullopt;
}

Value value_for(const Parameter& parameter, const Json& json) {
  if (const auto flag = flag_of(json); flag && parameter.kind == Kind::kFlag) return *flag;
  const bool is_list = parameter.kind == Kind::kPaths || parameter.kind == Kind::kList;
  if (const auto by_default = parameter.default_value();
      by_default && (json.is_null() || (is_list && json == Json(""))))
    return parameter.checked(*by_default);
  if (const auto value = any_value_of(json)) return parameter.checked(*value);
  throw Error("{} must be {}, not {}", parameter.key, parameter.expectation(),
              shortened(to_text(json)));
}

Json describe_parameters() {
  Json rows = Json::array();
  for (const Parameter& parameter : parameters()) {
    const auto by_default = parameter.default_value();
    rows.push_back({{"key", parameter.key},
                    {"scope", parameter.member.scope == Scope::kWall ? "wall" : "screen"},
                    {"label", parameter.label},
                    {"takes", parameter.expectation()},
                    {"default", by_default ? to_json(*by_default) : Json()},
                    {"min", parameter.range.min},
                    {"max", parameter.range.max},
                    {"step", parameter.step},
                    {"taper", parameter.taper},
                    {"unit", parameter.unit},
                    {"calibration", parameter.is_calibration()},
                    {"multiplier", parameter.is_multiplier},
                    {"help", parameter.help}});
  }
  return rows;
}

}  // namespace mullion::remote
