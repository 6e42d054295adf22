#include "ui/file_picker.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>

#include "media/video/location.h"
#include "support/error.h"
#include "ui/widgets.h"

namespace mullion::ui {

void FilePicker::show(const Purpose& purpose, const Path& suggestion, Accept accept) {
  purpose_ = purpose;
  accept_ = std::move(accept);
  if (suggestion.has_parent_path() && (saves() || folder_.empty())) {
    folder_ = suggestion.parent_path();
  }
  enter(folder_.empty() ? "." : folder_);
  name_ = saves() ? suggestion.filename().string() : "";
}

void FilePicker::enter(const Path& folder) {
  std::error_code error;
  folder_ = std::filesystem::weakly_canonical(folder, error);
  entries_.clear();
  for (const auto& item : std::filesystem::directory_iterator(folder_, error)) {
    const Entry entry{item.path().filename(), is_folder(item.path())};
    const bool is_useful =
        entry.is_folder ||
        (saves() ? extension_of(entry.name) == purpose_.extension : purpose_.suits(entry.name));
    if (is_useful && !entry.name.string().starts_with('.')) entries_.push_back(entry);
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : in_natural_order(a.name, b.name);
  });
  problem_ = error ? fmt::format("{}: {}", folder.string(), error.message()) : "";
  confirmed_.clear();
  wants_focus_ = true;
}

Path FilePicker::chosen() const {
  const char* home = std::getenv("HOME");
  if (purpose_.takes_urls && Location::of(name_).kind == Location::Kind::kUrl) return name_;
  Path path = folder_ / name_;
  if (name_.starts_with("~/") && home != nullptr) path = home / Path(name_.substr(2));
  if (saves() && !is_folder(path) && extension_of(path) != purpose_.extension)
    path += purpose_.extension;
  return path;
}

void FilePicker::choose(bool enters_folders) {
  const Path path = chosen();
  if (is_folder(path) && (enters_folders || purpose_.folder_verb.empty())) {
    enter(path);
    name_.clear();
  } else if (saves() && is_present(path) && confirmed_ != path) {
    confirmed_ = path;
    problem_ = fmt::format("{} exists.", path.filename().string());
    if (purpose_.extension == ".toml") problem_ += " If you replace it, it is kept as a .bak file.";
  } else {
    // Accepting may open the picker again, for something else.
    Accept accept = std::exchange(accept_, nullptr);
    try {
      accept(path);
    } catch (const Error& error) {
      accept_ = std::move(accept);
      problem_ = error.what();
    }
  }
}

bool FilePicker::draw_entry(const Entry& entry) {
  const std::string name = entry.name.string();
  const bool is_clicked = ImGui::Selectable(
      "", name_ == name,
      ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups);
  if (is_clicked && (!entry.is_folder || !saves())) name_ = name;
  locate(name);
  ImGui::SameLine(px(10));
  text(entry.is_folder ? name + "/" : name, kText, entry.is_folder ? Font::kBold : Font::kRegular);
  return is_clicked && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

void FilePicker::draw_entries() {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, kWell);
  ImGui::BeginChild("entries", {0, std::min(px(340), ImGui::GetIO().DisplaySize.y / 2)});
  ImGui::Spacing();
  std::optional<Entry> opened;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Entry& entry = entries_[static_cast<std::size_t>(row)];
      ImGui::PushID(row);
      if (draw_entry(entry)) opened = entry;
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  if (opened && opened->is_folder) {
    enter(folder_ / opened->name);
    if (!saves()) name_.clear();
  } else if (opened) {
    choose(true);
  }
}

void FilePicker::draw() {
  const Dialog dialog(purpose_.title, is_open(), px(640));
  if (!dialog) return;
  if (button({"↑ Up", "Go to the folder above.",
              folder_ == folder_.root_path() ? "This is the top folder." : ""})) {
    enter(folder_.parent_path());
  }
  ImGui::SameLine();
  fitted_text(folder_.string(), ImGui::GetContentRegionAvail().x, kFaintText);
  draw_entries();

  ImGui::AlignTextToFramePadding();
  text("Name");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  const bool is_entered = ImGui::InputTextWithHint(
      "##name",
      purpose_.takes_urls ? "a name, a whole path or a stream's URL" : "a name or a whole path",
      &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  locate("Name");
  static_cast<void>(legible(name_));
  if (!problem_.empty()) wrapped_text(problem_, kAlarm);
  ImGui::Spacing();

  std::string_view label = confirmed_ == chosen() ? "Replace" : purpose_.verb;
  if (!purpose_.folder_verb.empty() && is_folder(chosen())) label = purpose_.folder_verb;
  const bool is_pressed =
      button({label, "", saves() && name_.empty() ? "Type a name first." : ""}, kAccentFill);
  ImGui::SameLine();
  if (button({"Cancel"})) close();
  if (is_open() && (is_entered || is_pressed)) choose(is_entered);
}

}  // namespace mullion::ui
