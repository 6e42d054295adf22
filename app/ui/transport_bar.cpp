#include <fmt/core.h>

#include <algorithm>

#include "ui/actions.h"
#include "ui/slider.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

std::string clock_text(double seconds) {
  const auto tenths = static_cast<long>(seconds * 10);
  const std::string within_hour =
      fmt::format("{:02}:{:02}.{}", tenths / 600 % 60, tenths / 10 % 60, tenths % 10);
  return tenths < 36000 ? within_hour : fmt::format("{}:{}", tenths / 36000, within_hour);
}

void draw_volume(Workspace& workspace) {
  const Parameter& volume = find_parameter(Scope::kWall, "volume");
  text(volume.label, kFaintText);
  ImGui::SameLine();
  if (const auto share = bar({volume.label, volume.help}, px(72), workspace.wall().volume)) {
    workspace.edit({{"wall", "volume", round_to_decimals(volume, *share)}});
  }
}

}  // namespace

bool has_transport(const Workspace& workspace) {
  const std::shared_ptr<const Item>& item = workspace.session.playback().item;
  if (!item || workspace.session.controls().pattern != nullptr) return false;
  return item->is_live || (!item->path.empty() && (!item->is_still || item->count > 1));
}

void draw_transport_bar(Workspace& workspace) {
  const Player::Status& playback = workspace.session.playback();
  const Item& item = *playback.item;
  ImGui::AlignTextToFramePadding();
  if (item.is_live) {
    text(playback.problem.empty() ? "Live" : "No signal; holding the last frame",
         playback.problem.empty() ? kAccent : kAlarm);
    ImGui::SameLine(0, px(20));
    draw_volume(workspace);
    return;
  }
  const auto transport = [&](std::string_view label, Icon icon) {
    action_icon(workspace, action(label), icon);
    ImGui::SameLine(0, px(2));
  };
  transport("Previous item", Icon::kPrevious);
  transport("Frame back", Icon::kStepBack);
  transport("Play or pause", workspace.session.controls().paused ? Icon::kPlay : Icon::kPause);
  transport("Frame forward", Icon::kStepForward);
  transport("Next item", Icon::kNext);

  const double length = item.is_still ? workspace.wall().still_seconds : item.seconds;
  const double seconds = length > 0 ? std::min(playback.seconds, length) : playback.seconds;
  ImGui::SameLine(0, px(12));
  const float time_left = ImGui::GetCursorPosX();
  text(clock_text(seconds));
  ImGui::SameLine(time_left + px(length < 3600 ? 58 : 74));
  const std::string_view why_not = item.is_still ? "A still has no time to seek in."
                                   : length > 0  ? ""
                                                 : "The clip does not say how long it is.";
  const float width = ImGui::GetContentRegionAvail().x - px(216);
  if (const auto share = bar({"Seek", "Click or drag to seek.", why_not}, width,
                             length > 0 ? seconds / length : 0)) {
    workspace.session.seek(*share * length);
  }
  ImGui::SameLine();
  text(clock_text(length), kFaintText);
  ImGui::SameLine(ImGui::GetWindowWidth() - px(142));
  draw_volume(workspace);
}

}  // namespace mullion::ui
