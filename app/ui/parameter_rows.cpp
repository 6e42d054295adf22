#include "ui/parameter_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "colour/readings.h"
#include "media/playlist.h"
#include "support/text.h"
#include "ui/slider.h"
#include "wall/toml_value.h"

namespace mullion::ui {
namespace {

constexpr std::array<std::string_view, 3> kChannelLabels{"Red", "Green", "Blue"};
constexpr std::array kChannelColours{IM_COL32(224, 96, 88, 255), IM_COL32(96, 188, 112, 255),
                                     IM_COL32(104, 140, 248, 255)};

/// One number, or three.
Numbers numbers_of(const std::optional<Value>& value) {
  if (!value) return {};
  const auto* number = std::get_if<double>(&*value);
  return number != nullptr ? Numbers{*number} : std::get<Numbers>(*value);
}

/// The selected screens, or for the wall's own parameters, a stand-in.
std::vector<std::size_t> subjects(const Workspace& workspace, const Parameter& parameter) {
  return parameter.member.scope == Scope::kWall ? std::vector<std::size_t>{0}
                                                : workspace.selected();
}

Assignment assignment(const Workspace& workspace, const Parameter& parameter, std::size_t screen,
                      Value value) {
  return {parameter.member.scope == Scope::kWall ? "wall" : workspace.wall().screens[screen].name,
          std::string(parameter.key), std::move(value)};
}

void set_all(Workspace& workspace, const Parameter& parameter, const Value& value) {
  Command command;
  for (const std::size_t screen : subjects(workspace, parameter))
    command.push_back(assignment(workspace, parameter, screen, value));
  workspace.edit(command);
}

Value first_value(const Workspace& workspace, const Parameter& parameter) {
  return parameter.member.get(workspace.wall(), subjects(workspace, parameter).front())
      .value_or(false);
}

/// One slider for one channel, or for all, of every selected screen.
void draw_row(Workspace& workspace, const Parameter& parameter,
              std::optional<std::size_t> channel) {
  const auto covered = [&](Numbers& numbers) {
    return channel ? std::span(numbers).subspan(*channel, 1) : std::span(numbers);
  };
  const std::vector<std::size_t> screens = subjects(workspace, parameter);
  Numbers values;
  for (const std::size_t screen : screens) {
    Numbers numbers = numbers_of(parameter.member.get(workspace.wall(), screen));
    std::ranges::copy(covered(numbers), std::back_inserter(values));
  }
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double neutral = numbers_of(parameter.default_value()).front();
  const std::string_view label = channel ? kChannelLabels.at(*channel) : parameter.label;
  const Slider slider{
      .parameter = parameter,
      .name = channel ? fmt::format("{} {}", parameter.label, label) : std::string(label),
      .label = label,
      .colour = channel ? kChannelColours.at(*channel) : kAccent,
      .value = get_group_value(parameter, {lowest, highest}),
      .neutral = neutral,
      .is_mixed = lowest != highest,
      .is_changed = lowest != neutral || highest != neutral,
      .nudge = workspace.nudge[0]};
  const auto edit = draw_slider(slider);
  if (!edit) return;

  Command command;
  for (const std::size_t screen : screens) {
    Numbers numbers = numbers_of(parameter.member.get(workspace.wall(), screen));
    for (double& number : covered(numbers)) {
      number = edit->is_relative
                   ? move_with_group(parameter, number, {lowest, highest}, edit->value)
                   : edit->value;
    }
    command.push_back(assignment(workspace, parameter, screen,
                                 numbers.size() == 1 ? Value(numbers[0]) : Value(numbers)));
  }
  workspace.edit(command);
}

/// A button for each name, and a field for any other value.
void draw_choice_or_number(Workspace& workspace, const Parameter& parameter) {
  const auto text_of = [&](std::size_t screen) {
    const Value value = parameter.member.get(workspace.wall(), screen).value_or("");
    const auto* name = std::get_if<std::string>(&value);
    return name != nullptr ? *name : to_toml(value);
  };
  const std::vector<std::size_t> screens = subjects(workspace, parameter);
  std::string shown = text_of(screens.front());
  if (!std::ranges::all_of(screens, [&](std::size_t screen) { return text_of(screen) == shown; })) {
    shown = "mixed";
  }
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  row_label(parameter.label, parameter.help);
  std::optional<std::string> wanted;
  for (const std::string_view name : parameter.choices) {
    if (button({name, parameter.help}, shown == name ? kAccentFill : 0)) wanted = name;
    ImGui::SameLine(0, px(4));
  }
  ImGui::SameLine(right - px(96));
  const bool is_named = std::ranges::count(parameter.choices, shown) > 0;
  const bool is_white = parameter.unit == "K";
  if (auto typed = entry(fmt::format("{} value", parameter.label), is_named ? "" : shown,
                         px(is_white ? 96 : 62), is_white ? "kelvin" : "gamma"))
    wanted = std::move(typed);
  explain(is_white ? "Type kelvin here, or [x, y]." : "Type a gamma here, such as 2.2.");
  if (!wanted) return;

  const auto number = parse_number(*wanted);
  set_all(workspace, parameter, number ? Value(*number) : from_toml(*wanted).value_or(*wanted));
}

void draw_choice(Workspace& workspace, const Parameter& parameter) {
  std::vector<Option> options;
  for (const std::string_view name : parameter.choices) options.push_back({std::string(name)});
  const auto current = std::ranges::find(parameter.choices,
                                         std::get<std::string>(first_value(workspace, parameter)));
  const auto picked = choice({parameter.label, parameter.help}, px(110), options,
                             static_cast<std::size_t>(current - parameter.choices.begin()));
  if (picked) set_all(workspace, parameter, options[*picked].label);
}

bool has_extension(const Path& name, std::initializer_list<std::string_view> any_of) {
  return std::ranges::count(any_of, extension_of(name)) > 0;
}

FilePicker::Purpose purpose_of(const Parameter& parameter) {
  // clang-format off
  const std::map<std::string_view, FilePicker::Purpose> purposes{
    {"mask", {"Choose an image", "Choose", "", is_still}},
    {"lut", {"Choose a .cube file", "Choose", "", [](const Path& name) { return has_extension(name, {".cube"}); }}},
    {"profile", {"Choose an ICC profile", "Choose", "", [](const Path& name) { return has_extension(name, {".icc", ".icm"}); }}},
    {"uniformity", {"Choose a table or a photograph", "Choose", "", [](const Path& name) { return is_still(name) || has_extension(name, {".csv", ".tsv", ".txt"}); }}},
    {"measurements", {"Choose the screen's readings", "Choose", "", [](const Path& name) { return has_extension(name, {".ti3", ".csv", ".tsv", ".txt", ".icc", ".icm"}); }}}};
  // clang-format on
  return purposes.at(parameter.key);
}

/// Throws Error, so that the dialog can say what is wrong with the file.
void check_readable(const Workspace& workspace, const Parameter& parameter, const Path& path) {
  if (parameter.group == Group::kReadings) {
    static_cast<void>(read_readings(path));
    return;
  }
  const Screen& screen = workspace.wall().screens[workspace.selected().front()];
  Wall alone{.screens = {{.name = screen.name, .resolution = screen.resolution}}};
  parameter.member.set(alone, 0, path.string());
  const BakedWall baked(alone);
}

void draw_path(Workspace& workspace, const Parameter& parameter) {
  const Path path = std::get<std::string>(first_value(workspace, parameter));
  const bool is_one_displays_own =
      parameter.group == Group::kReadings && workspace.selected().size() > 1;
  if (button({"Choose…", parameter.help,
              is_one_displays_own ? "Each screen has its own: select one." : ""})) {
    workspace.picker.show(purpose_of(parameter), workspace.session.document().path(),
                          [&workspace, &parameter](const Path& chosen) {
                            check_readable(workspace, parameter, chosen);
                            set_all(workspace, parameter, chosen.string());
                          });
  }
  locate(fmt::format("Choose {}", parameter.key));
  if (path.empty()) return;
  ImGui::SameLine();
  if (button({"Clear"})) set_all(workspace, parameter, "");
  ImGui::SameLine();
  fitted_text(path.filename().string(), ImGui::GetContentRegionAvail().x, kFaintText);
}

void draw_field(Workspace& workspace, const Parameter& parameter) {
  row_label(parameter.label, parameter.help);
  const Value value = first_value(workspace, parameter);
  if (parameter.kind == Kind::kChoice) {
    draw_choice(workspace, parameter);
  } else if (parameter.kind == Kind::kPath) {
    draw_path(workspace, parameter);
  } else if (const auto* words = std::get_if<std::string>(&value)) {
    if (const auto typed = entry(fmt::format("{} value", parameter.label), legible(*words), -1))
      set_all(workspace, parameter, *typed);
  } else if (const auto typed =
                 number_fields(parameter.label, numbers_of(value), parameter.range)) {
    set_all(workspace, parameter, typed->size() == 1 ? Value(typed->front()) : Value(*typed));
  }
}

}  // namespace

float control_left() {
  return ImGui::GetCursorStartPos().x + px(92);
}

void row_label(std::string_view label, std::string_view help) {
  ImGui::AlignTextToFramePadding();
  text(label);
  explain(help);
  ImGui::SameLine(control_left());
}

void heading(std::string_view words) {
  ImGui::Dummy({0, px(2)});
  text(words, kFaintText, Font::kSmall);
}

void draw_parameter(Workspace& workspace, const Parameter& parameter) {
  if (subjects(workspace, parameter).empty()) return;
  if (parameter.kind == Kind::kFlag) {
    const bool is_on = first_value(workspace, parameter) == Value(true);
    if (switch_control({parameter.label, parameter.help}, is_on))
      set_all(workspace, parameter, !is_on);
  } else if (parameter.kind == Kind::kChoiceOrNumber) {
    draw_choice_or_number(workspace, parameter);
  } else if (parameter.step > 0) {
    draw_row(workspace, parameter, std::nullopt);
    for (std::size_t channel = 0; channel < 3 && parameter.kind == Kind::kTriple; ++channel)
      draw_row(workspace, parameter, channel);
  } else {
    ImGui::PushID(parameter.key.begin(), parameter.key.end());
    draw_field(workspace, parameter);
    ImGui::PopID();
    if (parameter.kind != Kind::kNumber) return;
    ImGui::SameLine();
    text(parameter.unit, kFaintText);
  }
}

void draw_parameter(Workspace& workspace, std::string_view screen_key) {
  draw_parameter(workspace, find_parameter(Scope::kScreen, screen_key));
}

void draw_parameter_inline(Workspace& workspace, const Parameter& parameter) {
  if (parameter.kind == Kind::kFlag) {
    draw_parameter(workspace, parameter);
    return;
  }
  text(parameter.label, kFaintText);
  ImGui::SameLine();
  draw_choice(workspace, parameter);
}

std::optional<Numbers> number_fields(std::string_view name, Numbers numbers, Range range) {
  const auto count = static_cast<float>(numbers.size());
  const float width =
      std::min(px(110), (ImGui::GetContentRegionAvail().x - (count - 1) * px(4)) / count);
  bool is_changed = false;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, px(4));
    const std::string field = fmt::format("{} {}", name, index + 1);
    const auto typed = number_entry({.key = name, .range = range}, field,
                                    fmt::format("{}", numbers[index]), width);
    numbers[index] = typed.value_or(numbers[index]);
    is_changed |= typed.has_value();
  }
  return is_changed ? std::optional(numbers) : std::nullopt;
}

bool draw_selection_header(const Workspace& workspace) {
  const std::vector<std::size_t> screens = workspace.selected();
  if (screens.empty()) {
    text("No screen is selected", kText, Font::kBold);
    wrapped_text("Click a screen. Ctrl-click to add others.", kFaintText);
    return false;
  }
  const Screen& first = workspace.wall().screens[screens.front()];
  const float width = ImGui::GetContentRegionAvail().x;
  const float right = ImGui::GetCursorPosX() + width;
  if (screens.size() == 1) {
    fitted_text("Screen " + first.name, width / 2, kText, Font::kBold);
    const std::string turned =
        first.rotation == 0 ? "" : fmt::format(", turned {}°", first.rotation);
    text_ending_at(
        right, fmt::format("{} × {}{}", first.resolution.width, first.resolution.height, turned),
        kFaintText);
  } else {
    text(fmt::format("{} screens", screens.size()), kText, Font::kBold);
    text_ending_at(right, "changed together", kFaintText);
  }
  return true;
}

CompactRows::CompactRows() {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), px(2)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(4)});
}

}  // namespace mullion::ui
