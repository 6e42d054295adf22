#include "ui/theme.h"

#include <cmath>
#include <initializer_list>

namespace mullion::ui {
namespace {

float& present_scale() {
  static float scale = 1;
  return scale;
}

void set_colours(ImGuiStyle& style) {
  const auto set = [&style](ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(kText, {ImGuiCol_Text});
  set(kFaintText, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(kSurface, {ImGuiCol_WindowBg});
  set(IM_COL32(44, 44, 44, 255), {ImGuiCol_PopupBg});
  set(kWell, {ImGuiCol_FrameBg});
  set(kRaised,
      {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Separator});
  set(kHovered, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border,
                 ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  set(kAccentFill, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive,
                    ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
  set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  set(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply_theme(float scale) {
  present_scale() = scale;
  ImGuiStyle style;
  set_colours(style);
  style.WindowPadding = {14, 10};
  style.FramePadding = {9, 5};
  style.ItemSpacing = {6, 6};
  style.FrameRounding = style.ChildRounding = 4;
  style.PopupRounding = 6;
  style.WindowRounding = 0;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(scale);
  ImGui::GetStyle() = style;
}

float px(float length) {
  return std::round(length * present_scale());
}

}  // namespace mullion::ui
