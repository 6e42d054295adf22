// Playback for a wall that several nodes share. Main thread only.
//
// No player is ever steered. A seek, a pause or a pattern becomes an order for a moment just ahead;
// every node opens a new player for it while the old one plays on, and all change over together.
#pragma once

#include "engine/playback.h"

namespace mullion {

/// What every node is to play.
struct Order {
  std::int64_t number = 0;
  Content content;
  double still_seconds = 0;
  double sequence_rate = 0;
  Cue cue;
  std::optional<Cue>
      behind_pattern;  // where the content waits, while a pattern is shown in its place

  bool operator==(const Order&) const = default;
};

class SharedPlayback final : public Playback {
 public:
  /// Time for an order to cross a network that loses a packet, and for its first frame to decode.
  static constexpr Duration kLead = std::chrono::milliseconds(500);

  /// One that does not lead gives itself the first order, and no other.
  SharedPlayback(const PlayerOptions& options, bool leads, bool is_show);

  void prepare(const Controls& controls, const Wall& wall, double refresh_rate) override;
  void start(const Controls& controls) override;
  void update(Controls& controls, const Wall& wall, double refresh_rate) override;
  void take_content(Controls& controls, const Wall& wall, double refresh_rate) override;
  void restart() override;
  void seek(double seconds) override { wishes_.seconds = seconds; }
  void skip(int direction) override;
  void step(int direction) override { wishes_.frames += direction; }
  [[nodiscard]] const ContentDeck& deck_on_show() const override;
  [[nodiscard]] const ContentDeck& content_deck() const override { return deck_on_show(); }

  [[nodiscard]] const Order& order() const { return order_; }
  /// Where the last order has got to. Nothing until it shows a frame.
  [[nodiscard]] std::optional<Cue> position() const;
  /// Whether anyone has sought, paused or called up a pattern since the start.
  [[nodiscard]] bool was_steered() const { return was_steered_; }

  /// Plays it from the next update() on.
  void obey(Order order, Blanks blanks = {});

 private:
  /// Asked for since the last order.
  struct Wishes {
    bool restarts = false;
    int items = 0;
    int frames = 0;
    std::optional<double> seconds;

    bool operator==(const Wishes&) const = default;
  };

  /// Throws Error for files that are a mistake, which must not black the whole wall out.
  void check_content(const Controls& controls, const Wall& wall) const;
  void give_order(const Controls& controls, const Wall& wall, Duration lead);
  [[nodiscard]] bool needs_order(const Controls& controls, const Wall& wall) const;
  [[nodiscard]] Cue content_cue(const Wall& wall, ShowTime at) const;
  void make_player(const Wall& wall, double refresh_rate);

  std::shared_ptr<const ShowClock> clock_;
  bool leads_;
  bool is_show_;
  ContentDeck deck_;
  /// A live source cannot be opened twice, so it outlasts the orders. `deck_` has black meanwhile.
  ContentDeck live_deck_;
  bool is_live_on_show_ = false;
  std::optional<Content> last_good_content_;
  int openings_ = 0;
  Order order_;
  Blanks blanks_;
  bool awaits_player_ = false;  // the order does
  Layout layout_;               // that its player was made for
  Content content_;             // that the wishes are about
  Content ordered_content_;     // that the order is about, also behind a pattern
  Wishes wishes_;
  bool was_steered_ = false;
};

}  // namespace mullion
