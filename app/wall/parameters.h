// The parameter table. One row drives the wall file, --set, the slider and the reference page.
#pragma once

#include <span>
#include <string_view>

#include "wall/wall.h"

namespace mullion {

enum class Scope : std::uint8_t { kWall, kScreen };

/// Those from kWhite on are calibration: sliders, which reset, copy and bypass act on.
enum class Group : std::uint8_t {
  kWall,
  kPlayback,
  kShow,
  kLayout,
  kOutput,
  kWarp,
  kBlend,
  kDisplay,
  kFiles,
  kReadings,
  kTarget,
  kMatched,  // what matching writes
  kWhite,
  kTone,
  kDetail
};

enum class Kind : std::uint8_t {
  kFlag,
  kText,
  kName,
  kPath,
  kPaths,
  kChoice,
  kChoiceOrNumber,
  kNumber,
  kWholeNumber,
  kQuarterTurn,
  kList,  // of numbers
  kWholeList,
  kTriple,  // red, green and blue; one number stands for all three
};

struct Range {
  double min = 0;
  double max = 0;
};

/// Reads and writes one member. `screen` means nothing to the wall's own.
struct Member {
  Scope scope;
  std::optional<Value> (*get)(const Wall& wall, std::size_t screen);
  void (*set)(Wall& wall, std::size_t screen, const Value& checked);
};

struct Parameter {
  std::string_view key;
  std::string_view label;
  Group group;
  Kind kind;
  Member member;
  Range range;
  double step = 0;        // a slider's finest step
  double taper = 1;       // above 1, a slider gives more of its travel to values near the default
  std::size_t count = 0;  // of a list, or 0 for any; one that starts empty may be so
  std::string_view form;  // of a list, such as "[x, y]"
  std::string_view unit;
  bool is_multiplier = false;  // values that are dragged together keep their ratios
  std::span<const std::string_view> choices;
  std::string_view help;

  [[nodiscard]] bool is_calibration() const { return group >= Group::kWhite; }
  [[nodiscard]] bool names_files() const { return kind == Kind::kPath || kind == Kind::kPaths; }

  /// Nothing for a position or a size, whose defaults follow from other values.
  [[nodiscard]] std::optional<Value> default_value() const;

  /// What the key takes, such as "a number from 0 to 2".
  [[nodiscard]] std::string expectation() const;

  /// `value` in the form that the member takes. Throws Error where its type or range is wrong.
  [[nodiscard]] Value checked(const Value& value) const;
};

[[nodiscard]] std::span<const Parameter> parameters();

/// Ignores letter case. Throws Error, naming the nearest key.
[[nodiscard]] const Parameter& find_parameter(Scope scope, std::string_view key);

}  // namespace mullion
