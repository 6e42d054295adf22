#include "ui/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "support/log.h"
#include "support/text.h"

namespace mullion::ui {
namespace {

constexpr double kTooltipDelaySeconds = 0.5;

float width_of(std::string_view words) {
  return ImGui::CalcTextSize(words.begin(), words.end()).x;
}

}  // namespace

Pane::Pane(const char* name, ImVec2 position, ImVec2 size, ImU32 background,
           ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(position);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleColor();
}

Dialog::Dialog(const char* title, bool is_open, float width) {
  if (is_open && !ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  const ImVec2 panel = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({panel.x / 2, panel.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(width, panel.x), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(16)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  is_shown_ = ImGui::BeginPopupModal(
      title, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar(2);
  if (is_shown_ && !is_open) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    is_shown_ = false;
  }
  if (!is_shown_) return;
  text(title, kText, Font::kBold);
  ImGui::Spacing();
}

Dialog::~Dialog() {
  if (is_shown_) ImGui::EndPopup();
}

void text(std::string_view words, ImU32 colour, Font font) {
  const WithFont with(font);
  const std::string shown = legible(words);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(shown.c_str());
  ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 colour, Font font) {
  ImGui::PushTextWrapPos(0);
  text(words, colour, font);
  ImGui::PopTextWrapPos();
}

void fitted_text(std::string_view words, float width, ImU32 colour, Font font) {
  const WithFont with(font);
  if (width_of(words) <= width) {
    text(words, colour, font);
    return;
  }
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(1.0F, width - width_of("…")), 0,
                                  words.begin(), words.end(), &end);
  text(std::string(words.begin(), end) + "…", colour, font);
  explain(words);
}

void text_ending_at(float right, std::string_view words, ImU32 colour, Font font) {
  const WithFont with(font);
  ImGui::SameLine();
  ImGui::SetCursorPosX(right - width_of(words));
  text(words, colour, font);
}

void explain(std::string_view help) {
  static ImVec2 item;
  static double since = 0;
  static int last_frame = 0;
  if (help.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  const ImVec2 corner = ImGui::GetItemRectMin();
  const bool is_another = corner.x != item.x || corner.y != item.y;
  if (is_another || ImGui::GetFrameCount() > last_frame + 1 || ImGui::IsAnyItemActive()) {
    since = ImGui::GetTime();
  }
  item = corner;
  last_frame = ImGui::GetFrameCount();
  if (ImGui::GetTime() - since < kTooltipDelaySeconds) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(420));
  while (!help.empty()) text(take_line(help, '\n'));
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void locate(std::string_view name) {
  if (!log::is_shown(log::Level::kTrace)) return;
  struct Place {
    std::array<float, 4> edges{};
    int frame = 0;
  };
  static std::map<std::string, Place, std::less<>> places;
  const auto [left, top] = ImGui::GetItemRectMin();
  const auto [right, bottom] = ImGui::GetItemRectMax();
  const Place now{{left, top, right, bottom}, ImGui::GetFrameCount()};
  const Place before = std::exchange(places[std::string(name)], now);
  if (before.edges == now.edges && before.frame + 1 >= now.frame) return;
  log::trace("control [{}] at {:.0f} {:.0f} {:.0f} {:.0f}", name, left, top, right, bottom);
}

float button_width(std::string_view label) {
  return width_of(label) + 2 * ImGui::GetStyle().FramePadding.x;
}

bool button(const Control& control, ImU32 fill) {
  return as_control(control, [&] {
    ImGui::PushStyleColor(ImGuiCol_Button, fill != 0 ? fill : kRaised);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, fill != 0 ? fill : kHovered);
    const bool is_pressed = ImGui::Button(std::string(control.label).c_str());
    ImGui::PopStyleColor(2);
    return is_pressed;
  });
}

bool switch_control(const Control& control, bool is_on) {
  return as_control(control, [&] {
    const float height = ImGui::GetFrameHeight();
    const float radius = px(8);
    const float track = px(30);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool is_flipped =
        ImGui::InvisibleButton("switch", {track + px(7) + width_of(control.label), height});
    const ImVec2 middle = corner + ImVec2(0, height / 2);
    const ImU32 off = ImGui::IsItemHovered() ? IM_COL32(96, 96, 96, 255) : kHovered;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(middle - ImVec2(0, radius), middle + ImVec2(track, radius),
                       ImGui::GetColorU32(is_on ? kAccentFill : off), radius);
    draw.AddCircleFilled(middle + ImVec2(is_on ? track - radius : radius, 0), radius - px(2),
                         ImGui::GetColorU32(kText));
    draw.AddText(corner + ImVec2(track + px(7), ImGui::GetStyle().FramePadding.y),
                 ImGui::GetColorU32(kText), control.label.begin(), control.label.end());
    return is_flipped;
  });
}

std::optional<double> bar(const Control& control, float width, double share) {
  return as_control(control, [&]() -> std::optional<double> {
    const float radius = px(5);
    const float length = std::max(width - 2 * radius, 1.0F);
    const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(radius, ImGui::GetFrameHeight() / 2);
    ImGui::InvisibleButton("bar", {length + 2 * radius, ImGui::GetFrameHeight()});
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive()) share = std::clamp((io.MousePos.x - start.x) / length, 0.0F, 1.0F);
    const ImVec2 knob = start + ImVec2(static_cast<float>(share) * length, 0);
    const ImVec2 half(0, px(1.6F));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(start - half, start + half + ImVec2(length, 0), kRaised, half.y);
    draw.AddRectFilled(start - half, knob + half, ImGui::GetColorU32(kAccent), half.y);
    draw.AddCircleFilled(knob, radius, ImGui::GetColorU32(kText));
    if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0)) return share;
    return std::nullopt;
  });
}

std::size_t tabs(std::span<const std::string_view> labels, std::size_t current) {
  float spare = ImGui::GetContentRegionAvail().x;
  for (const std::string_view label : labels) spare -= width_of(label);
  const float height = ImGui::GetFrameHeight();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  std::size_t picked = current;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, 0);
    const std::string_view label = labels[index];
    const float width = width_of(label) + std::floor(spare / static_cast<float>(labels.size()));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (as_control({label}, [&] { return ImGui::InvisibleButton("tab", {width, height}); }))
      picked = index;
    const bool is_current = index == current;
    draw.AddText(corner + ImVec2(std::round((width - width_of(label)) / 2), px(2)),
                 is_current || ImGui::IsItemHovered() ? kText : kFaintText, label.begin(),
                 label.end());
    draw.AddRectFilled(corner + ImVec2(0, height - px(is_current ? 2 : 1)),
                       corner + ImVec2(width, height), is_current ? kAccent : kRaised);
  }
  ImGui::Spacing();
  return picked;
}

std::optional<std::size_t> choice(const Control& control, float width,
                                  std::span<const Option> options, std::size_t current) {
  return as_control(control, [&] {
    std::optional<std::size_t> picked;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float height = ImGui::GetFrameHeight();
    if (ImGui::Button("##open", {width, height})) ImGui::OpenPopup("options");
    draw.PushClipRect(corner, corner + ImVec2(width - px(22), height), true);
    draw.AddText(corner + padding, kText, legible(options[current].label).c_str());
    draw.PopClipRect();
    const ImVec2 tip = corner + ImVec2(width - px(13), height / 2 + px(3));
    draw.AddTriangleFilled(tip, tip - ImVec2(px(4), px(5)), tip + ImVec2(px(4), -px(5)),
                           kFaintText);

    ImGui::SetNextWindowSize({std::max(width, px(150)), 0});
    if (!ImGui::BeginPopup("options", ImGuiWindowFlags_NoMove)) return picked;
    for (std::size_t index = 0; index < options.size(); ++index) {
      const ImVec2 start = ImGui::GetCursorScreenPos();
      ImGui::PushID(static_cast<int>(index));
      if (ImGui::Selectable("", index == current)) picked = index;
      ImGui::PopID();
      ImGui::GetWindowDrawList()->AddText(start, kText, legible(options[index].label).c_str());
      explain(options[index].help);
      locate(options[index].label);
    }
    ImGui::EndPopup();
    return picked;
  });
}

std::optional<std::string> entry(std::string_view name, const std::string& shown, float width,
                                 const char* hint) {
  // ImGui gives the text only while the field is active, and it is needed just after that.
  static std::string typed;
  std::string field = shown;
  ImGui::PushID(name.begin(), name.end());
  ImGui::SetNextItemWidth(width);
  if (ImGui::InputTextWithHint("##entry", hint, &field, ImGuiInputTextFlags_AutoSelectAll))
    typed = field;
  ImGui::PopID();
  locate(name);
  if (!ImGui::IsItemDeactivatedAfterEdit() || typed == shown) return std::nullopt;
  return typed;
}

}  // namespace mullion::ui
