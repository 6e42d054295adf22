#include "engine/shared_playback.h"

#include <algorithm>

#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

bool wants_pause(const Controls& controls) {
  return controls.paused && controls.pattern == nullptr;
}

/// The same place in a list that may have changed, or the start of what has taken its item's place.
Cue carried_over(Cue cue, const std::vector<Path>& from, const std::vector<Path>& to) {
  const auto before = Playlist({from}).find({.cue = cue});
  const auto after = Playlist({to}).find({.from = before, .step = 0});
  if (!before || !after) return {};
  if (after->path != before->path) return {.step = static_cast<int>(after->place)};
  if (cue.item.empty() || cue.step != 0) {
    cue.item.clear();  // so that nodes still pass over it if it is broken
    cue.step = static_cast<int>(after->place);
  }
  cue.place = after->place;
  return cue;
}

/// A seek stays within its clip.
double within_item(double seconds, const Item& item, const Wall& wall) try {
  if (item.is_still) return 0;
  const double length =
      item.seconds > 0 ? item.seconds
                       : open_file(item.path, {.sequence_rate = wall.sequence_rate})->seconds();
  return length > 0 ? std::min(seconds, std::max(0.0, length - 0.01)) : seconds;
} catch (const Error&) {
  return 0;  // its player will say why
}

}  // namespace

SharedPlayback::SharedPlayback(const PlayerOptions& options, bool leads, bool is_show)
    : clock_(options.show_clock),
      leads_(leads),
      is_show_(is_show),
      deck_(options),
      live_deck_(options) {}

void SharedPlayback::prepare(const Controls& controls, const Wall& wall, double refresh_rate) {
  if (leads_) check_content(controls, wall);
  content_ = controls.content_for(wall);
  give_order(controls, wall, 2 * kLead);  // CUDA has yet to start
  make_player(wall, refresh_rate);
}

void SharedPlayback::start(const Controls& controls) {
  while (deck_.is_opening()) deck_.update(50ms);
  is_live_on_show_ = !order_.content.stream.empty();
  last_good_content_ = controls.content;
}

void SharedPlayback::update(Controls& controls, const Wall& wall, double refresh_rate) {
  take_content(controls, wall, refresh_rate);
  // One at a time, so that no node can skip an order that another has shown.
  const bool is_settled = position() || clock_->now() > order_.cue.at + 2s;
  if (leads_ && !awaits_player_ && is_settled) {
    try {
      if (wishes_.restarts) {
        check_content(controls, wall);
        controls.pattern = nullptr;
        controls.paused = false;
      }
      last_good_content_ = controls.content;
    } catch (const Error& error) {
      log::error("{}", error.what());
      controls.content = last_good_content_;
      content_ = controls.content_for(wall);
      wishes_ = {};
    }
    if (needs_order(controls, wall)) give_order(controls, wall, kLead);
  }
  make_player(wall, refresh_rate);
  if (deck_.update(Duration::zero())) {
    is_live_on_show_ = !order_.content.stream.empty();
    if (leads_ && !is_live_on_show_ && !order_.behind_pattern) live_deck_.clear();
  }
  live_deck_.update(Duration::zero());
  for (const auto& player : {deck_.player(), deck_.upcoming().value}) {
    if (player) player->set_volume(wall.volume);
  }
  if (live_deck_.player()) live_deck_.player()->set_volume(is_live_on_show_ ? wall.volume : 0);
}

const ContentDeck& SharedPlayback::deck_on_show() const {
  return is_live_on_show_ && live_deck_.player() ? live_deck_ : deck_;
}

void SharedPlayback::restart() {
  wishes_ = {.restarts = true};
}

void SharedPlayback::skip(int direction) {
  wishes_ = {.restarts = wishes_.restarts, .items = wishes_.items + direction};
}

std::optional<Cue> SharedPlayback::position() const {
  if (awaits_player_ || deck_.is_opening() || clock_->now() < order_.cue.at) return std::nullopt;
  return deck_.player()->cue_for(order_.cue.at);
}

void SharedPlayback::obey(Order order, Blanks blanks) {
  order_ = std::move(order);
  blanks_ = std::move(blanks);
  awaits_player_ = true;
}

void SharedPlayback::check_content(const Controls& controls, const Wall& wall) const {
  const Content content = controls.content_for(wall);
  if (is_show_ || content.paths.empty() || is_awaited(controls, order_.number == 0)) return;
  static_cast<void>(Playlist({content.paths, wall.still_seconds, wall.sequence_rate}).open({}));
}

bool SharedPlayback::needs_order(const Controls& controls, const Wall& wall) const {
  const bool has_new_shape = order_.content.is_pattern() && lay_out(wall) != layout_;
  const bool shows_another = controls.pattern != nullptr
                                 ? order_.content != Content{.pattern = controls.pattern}
                                 : order_.content != content_;
  return wishes_ != Wishes{} || shows_another || has_new_shape ||
         wants_pause(controls) != order_.cue.is_paused ||
         wall.still_seconds != order_.still_seconds || wall.sequence_rate != order_.sequence_rate;
}

void SharedPlayback::take_content(Controls& controls, const Wall& wall, double /*refresh_rate*/) {
  if (!leads_) return;
  Content content = controls.content_for(wall);
  if (content == content_) return;
  content_ = std::move(content);
  wishes_ = {.restarts = wishes_.restarts};
}

/// Where the content goes on from, with the wishes granted.
Cue SharedPlayback::content_cue(const Wall& wall, ShowTime at) const {
  Cue cue = order_.behind_pattern.value_or(order_.cue.moved_to(at));
  const bool is_shown = deck_.player() && !deck_.is_opening() && !order_.behind_pattern;
  const std::shared_ptr<const Item> shown = is_shown ? deck_.player()->status().item : nullptr;
  if (shown) {
    const Player& player = *deck_.player();
    const bool steps = wishes_.frames != 0 && order_.cue.is_paused;
    cue = (steps ? player.cue_for_step(wishes_.frames) : player.cue_for(at)).value_or(cue);
    // A lone still may have been up for days.
    if (shown->is_still) cue.seconds = std::min(cue.seconds, wall.still_seconds);
  }
  const bool is_afresh = wishes_.restarts || order_.number == 0;
  if (content_.paths.empty()) return !is_afresh && content_ == ordered_content_ ? cue : Cue{};

  cue = is_afresh ? Cue{} : carried_over(cue, ordered_content_.paths, content_.paths);
  cue.step += wishes_.items;
  if (wishes_.items != 0) cue.seconds = 0;
  if (!wishes_.seconds) return cue;
  const auto item = Playlist({content_.paths}).find({.cue = cue});
  if (item)
    cue.seconds =
        within_item(*wishes_.seconds, shown && shown->path == item->path ? *shown : *item, wall);
  return cue;
}

void SharedPlayback::give_order(const Controls& controls, const Wall& wall, Duration lead) {
  ShowTime at = clock_->now() + lead;
  Cue cue = content_cue(wall, at);
  if (wishes_.seconds) at = clock_->now() + lead;  // a file may have been opened meanwhile
  cue.at = at;
  cue.is_paused = controls.paused;
  Order order{order_.number + 1, content_, wall.still_seconds, wall.sequence_rate, cue};
  if (controls.pattern != nullptr) {
    order.content = {.pattern = controls.pattern};
    order.behind_pattern = std::exchange(order.cue, {.at = at});
  }
  was_steered_ |= controls.paused || controls.pattern != nullptr || wishes_ != Wishes{};
  ordered_content_ = content_;
  wishes_ = {};
  obey(std::move(order));
}

void SharedPlayback::make_player(const Wall& wall, double refresh_rate) {
  if (!std::exchange(awaits_player_, false)) return;
  Wall timed = wall;
  timed.still_seconds = order_.still_seconds;
  timed.sequence_rate = order_.sequence_rate;
  layout_ = lay_out(wall);
  const bool is_live = !order_.content.stream.empty();
  if (is_live)
    live_deck_.request({.content = {.stream = order_.content.stream}, .is_patient = true}, wall);
  deck_.request({is_live ? Content{.pattern = &find_pattern("black")} : order_.content, ++openings_,
                 true, refresh_rate, order_.cue, blanks_},
                timed);
}

}  // namespace mullion
