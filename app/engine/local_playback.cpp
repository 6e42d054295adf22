#include <algorithm>

#include "engine/playback.h"
#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

/// A pattern has a deck of its own, and the content waits behind it.
class LocalPlayback final : public Playback {
 public:
  LocalPlayback(const PlayerOptions& options, bool is_show)
      : is_show_(is_show), deck_(options), pattern_deck_({.memory = options.memory}) {}

  void prepare(const Controls& controls, const Wall& wall, double refresh_rate) override {
    deck_.request(content_request(controls, wall, refresh_rate), wall);
  }

  void start(const Controls& controls) override {
    while (deck_.is_opening()) deck_.update(std::chrono::milliseconds(50));
    last_good_content_ = controls.content;
  }

  void update(Controls& controls, const Wall& wall, double refresh_rate) override {
    update_content(controls, wall, refresh_rate);
    update_pattern(controls, wall, refresh_rate);
  }

  void take_content(Controls& controls, const Wall& wall, double refresh_rate) override {
    update_content(controls, wall, refresh_rate);
  }

  void restart() override { ++opening_; }
  void seek(double seconds) override {
    deck_.steer([seconds](Player& player) { player.seek(seconds); });
  }
  void skip(int direction) override {
    deck_.steer([direction](Player& player) { player.skip(direction); });
  }
  void step(int direction) override {
    deck_.steer([direction](Player& player) { player.step(direction); });
  }

  [[nodiscard]] const ContentDeck& deck_on_show() const override {
    return pattern_deck_.player() ? pattern_deck_ : deck_;
  }
  [[nodiscard]] const ContentDeck& content_deck() const override { return deck_; }

 private:
  [[nodiscard]] ContentDeck::Request content_request(const Controls& controls, const Wall& wall,
                                                     double refresh_rate) const {
    return {controls.content_for(wall), opening_, is_show_ || is_awaited(controls, opening_ == 0),
            refresh_rate};
  }

  void update_content(Controls& controls, const Wall& wall, double refresh_rate) {
    try {
      const int before = deck_.playing().opening;
      prepare(controls, wall, refresh_rate);
      if (deck_.update(Duration::zero()) && before != opening_) {
        controls.pattern = nullptr;
        controls.paused = false;
      }
      if (!deck_.is_opening()) last_good_content_ = controls.content;
    } catch (const Error& error) {
      log::error("{}", error.what());
      controls.content = last_good_content_;
      opening_ = deck_.playing().opening;
    }
    Player& player = *deck_.player();
    player.set_paused(controls.paused || controls.pattern != nullptr);
    player.set_volume(controls.pattern != nullptr ? 0 : wall.volume);
    // Behind a pattern the output asks for no frame, and a seek or a skip would never land.
    if (pattern_deck_.player()) static_cast<void>(player.frame_at(Clock::now()));
  }

  void update_pattern(Controls& controls, const Wall& wall, double refresh_rate) {
    try {
      if (controls.pattern == nullptr) {
        pattern_deck_.clear();
      } else {
        pattern_deck_.request(
            {.content = {.pattern = controls.pattern}, .refresh_rate = refresh_rate}, wall);
      }
      pattern_deck_.update(Duration::zero());
    } catch (const Error& error) {
      log::error("{}", error.what());
      controls.pattern = nullptr;
    }
  }

  bool is_show_;
  int opening_ = 0;
  std::optional<Content> last_good_content_;
  ContentDeck deck_;
  ContentDeck pattern_deck_;
};

}  // namespace

bool is_awaited(const Controls& controls, bool is_at_start) {
  if (!controls.content) return true;
  const Content& content = *controls.content;
  if (content.paths.empty()) return !content.is_pattern() && content.stream != "-";
  return is_at_start && std::ranges::all_of(content.paths, is_folder);
}

std::unique_ptr<Playback> make_local_playback(const PlayerOptions& options, bool is_show) {
  return std::make_unique<LocalPlayback>(options, is_show);
}

}  // namespace mullion
