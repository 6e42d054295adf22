#include "ui/notices.h"

#include "ui/widgets.h"

namespace mullion::ui {

void Notices::draw(ImVec2 bottom_left, float width) {
  using namespace std::chrono_literals;
  constexpr std::size_t kMostShown = 4;
  const Instant now = Clock::now();
  for (log::Message& message : log::take_recent()) {
    std::erase_if(notices_,
                  [&](const Notice& notice) { return notice.message.text == message.text; });
    const Duration life = message.level == log::Level::kInfo ? 4s : 15s;
    notices_.push_back({std::move(message), now + life});
  }
  std::erase_if(notices_, [now](const Notice& notice) { return notice.expires <= now; });
  if (notices_.size() > kMostShown) notices_.erase(notices_.begin(), notices_.end() - kMostShown);
  if (notices_.empty()) return;

  ImGui::SetNextWindowPos(bottom_left, ImGuiCond_Always, {0, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(width);
  for (Notice& notice : notices_) {
    text(notice.message.text, notice.message.level == log::Level::kInfo ? kText : kAlarm);
    explain("Click to dismiss.");
    if (ImGui::IsItemClicked()) notice.expires = now;
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleVar(2);
}

}  // namespace mullion::ui
