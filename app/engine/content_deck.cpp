#include "engine/content_deck.h"

#include <algorithm>

#include "media/video/location.h"
#include "support/error.h"

namespace mullion {
namespace {

/// The player goes on with the item that it shows or is bound for, or with what takes its place.
void change_entries(Playlist& playlist, const PlaylistSettings& settings, Player& player) {
  const std::optional<Sequencer::Jump> pending = player.pending_jump();
  auto before = pending ? playlist.find({.from = pending->from, .step = pending->step}) : nullptr;
  if (!before) before = player.status().item;
  playlist.change(settings);
  const auto after = playlist.find({.from = before, .step = 0});
  if (!after) {
    player.skip(1);  // and wait there for something to play
  } else if (after->path != before->path) {
    player.jump({after});
  } else if (pending) {
    player.jump({after, 0, pending->seconds});
  }
}

}  // namespace

bool ContentDeck::adapt(Entry& entry, const Entry& wanted) {
  const Content& content = wanted.request.content;
  if (!entry.player || entry.request.opening != wanted.request.opening) return false;
  if (!entry.playlist || content.paths.empty()) {
    const bool suits_wall =
        entry.layout == wanted.layout && entry.request.refresh_rate == wanted.request.refresh_rate;
    return entry.request.content == content && (!content.is_pattern() || suits_wall);
  }
  if (entry.settings == wanted.settings) return true;
  if (entry.settings.entries == content.paths) {
    entry.playlist->change(wanted.settings);
  } else if (entry.player->status().item) {
    change_entries(*entry.playlist, wanted.settings, *entry.player);
  } else {
    return false;  // it may be opening an item of the old list
  }
  entry.request = wanted.request;
  entry.settings = wanted.settings;
  return true;
}

void ContentDeck::request(const Request& request, const Wall& wall) {
  const Content& content = request.content;
  Entry wanted{request,
               lay_out(wall),
               {content.paths, wall.still_seconds, wall.sequence_rate, request.blanks}};
  if (adapt(opening_, wanted)) return;
  retire(opening_);
  if (adapt(playing_, wanted)) return;

  std::shared_ptr<Programme> programme;
  if (content.is_pattern()) {
    programme = make_programme(
        content.label(), [pattern = content.pattern, layout = wanted.layout,
                          rate = request.refresh_rate] { return pattern->make(layout, rate); });
  } else if (content.paths.empty()) {
    programme = make_live_programme(Location::of(content.stream));
  } else {
    programme = wanted.playlist = std::make_shared<Playlist>(wanted.settings);
  }
  PlayerOptions options = options_;
  options.is_patient = request.is_patient;
  options.cue = request.cue;
  wanted.player = std::make_shared<Player>(std::move(programme), std::move(options));
  opening_ = std::move(wanted);
}

void ContentDeck::clear() {
  retire(opening_);
  retire(playing_);
}

void ContentDeck::steer(std::function<void(Player&)> steering) {
  if (is_opening()) {
    opening_.steering.push_back(std::move(steering));
  } else {
    steering(*playing_.player);
  }
}

bool ContentDeck::update(Duration patience) {
  std::erase_if(retired_, [](const std::shared_ptr<Player>& player) {
    return player->wind_down() && player.use_count() == 1;
  });
  try {
    if (!is_opening() || !opening_.player->has_started(patience)) return false;
  } catch (const Error&) {
    retire(opening_);
    throw;
  }
  const std::optional<Cue>& cue = opening_.request.cue;
  if (cue && playing_.player && options_.show_clock->now() < cue->at) return false;
  retire(playing_);
  std::swap(playing_, opening_);
  for (const auto& steering : std::exchange(playing_.steering, {})) steering(*playing_.player);
  return true;
}

Scheduled<Player> ContentDeck::upcoming() const {
  const std::optional<Cue>& cue = opening_.request.cue;
  if (!cue || !opening_.player->has_started(Duration::zero())) return {};
  return {opening_.player, cue->at};
}

void ContentDeck::retire(Entry& entry) {
  if (entry.player) retired_.push_back(std::move(entry.player));
  entry = {};
}

}  // namespace mullion
