#include <fmt/core.h>

#include "ui/actions.h"
#include "ui/slider.h"
#include "ui/views.h"

namespace mullion::ui {
namespace {

/// Edits always go to the wall's own playlist, which then plays.
void set_playlist(Workspace& workspace, const std::vector<Path>& entries) {
  workspace.session.document().edit({{"wall", "playlist", Texts(entries.begin(), entries.end())}});
  workspace.session.controls().content.reset();
}

/// Returns the list as it should be, where the user has changed it.
std::optional<std::vector<Path>> draw_entry(const std::vector<Path>& entries, std::size_t index,
                                            const Item* playing) {
  const Path& entry = entries[index];
  const bool is_playing = playing != nullptr && stands_for(entry, playing->path);
  const float buttons = ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x - px(98);
  ImGui::AlignTextToFramePadding();
  fitted_text(last_name_in(entry), buttons - px(24), is_playing ? kAccent : kText);
  explain(entry.string());

  std::optional<std::vector<Path>> changed;
  const auto offer = [&](std::string_view what, Icon icon, std::string_view why_not) {
    return icon_button({fmt::format("{} {}", what, index + 1), what, why_not}, icon);
  };
  const auto swap_with = [&](std::size_t other) {
    std::vector<Path>& list = changed.emplace(entries);
    std::swap(list.at(index), list.at(other));
  };
  ImGui::SameLine(buttons);
  if (offer("Move up", Icon::kUp, index == 0 ? "It is the first." : "")) swap_with(index - 1);
  ImGui::SameLine(0, px(2));
  if (offer("Move down", Icon::kDown, index + 1 == entries.size() ? "It is the last." : ""))
    swap_with(index + 1);
  ImGui::SameLine(0, px(2));
  if (offer("Remove", Icon::kCross, "")) {
    std::vector<Path>& list = changed.emplace(entries);
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return changed;
}

void draw_setting(Workspace& workspace, std::string_view key) {
  const Parameter& parameter = find_parameter(Scope::kWall, key);
  const double value = std::get<double>(parameter.member.get(workspace.wall(), 0).value_or(0.0));
  ImGui::AlignTextToFramePadding();
  text(parameter.label);
  explain(parameter.help);
  ImGui::SameLine(px(106));
  if (const auto typed =
          number_entry(parameter, parameter.label, fmt::format("{}", value), px(72))) {
    workspace.edit({{"wall", std::string(key), *typed}});
  }
  ImGui::SameLine();
  text(parameter.unit, kFaintText);
}

}  // namespace

void draw_playlist_tab(Workspace& workspace) {
  Session& session = workspace.session;
  const std::vector<Path> entries = session.content().paths;
  if (button({"Add…", "Add a file or a folder to the end."})) {
    workspace.picker.show({"Add to the playlist", "Add", "Add folder", is_playable},
                          session.document().path(), [&workspace](const Path& path) {
                            std::vector<Path> longer = workspace.session.content().paths;
                            longer.push_back(path);
                            set_playlist(workspace, longer);
                          });
  }
  if (session.controls().content) {
    ImGui::SameLine();
    if (button({"Keep in the wall", "Make these the wall's playlist.",
                entries.empty() ? "Only files and folders can be kept." : ""})) {
      attempt([&] { set_playlist(workspace, entries); });
    }
    ImGui::SameLine();
    if (button({"Play the wall's", "Go back to the wall's own playlist.",
                workspace.wall().playlist.empty() ? "The wall has no playlist." : ""})) {
      session.play(std::nullopt);
    }
    wrapped_text("This was opened for now, and is not saved with the wall.", kFaintText,
                 Font::kSmall);
  } else if (entries.empty()) {
    wrapped_text("The wall has no playlist, so the demo plays.", kFaintText, Font::kSmall);
  }
  draw_setting(workspace, "still_seconds");
  draw_setting(workspace, "sequence_rate");
  ImGui::Separator();

  const Player::Status& playback = session.playback();
  if (playback.item && !playback.item->path.empty()) {
    fitted_text(fmt::format("{} of {}: {}", playback.item->place + 1, playback.item->count,
                            playback.item->name),
                ImGui::GetContentRegionAvail().x, kFaintText);
  }
  if (!playback.problem.empty()) wrapped_text(playback.problem, kAlarm);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries.size()));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const auto changed = draw_entry(entries, static_cast<std::size_t>(row), playback.item.get());
      if (changed) attempt([&] { set_playlist(workspace, *changed); });
    }
  }
}

}  // namespace mullion::ui
