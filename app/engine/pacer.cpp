#include "engine/pacer.h"

#include <algorithm>
#include <array>

namespace mullion {

std::string_view name_of(Pacing pacing) {
  constexpr std::array kNames{"vsync", "timer", "uncapped"};
  return kNames.at(static_cast<std::size_t>(pacing));
}

void Pacer::align(Instant instant, Duration period) {
  const Duration past = ((due_ - instant) % period + period) % period;
  due_ += past > period / 2 ? period - past : -past;
}

Pacer::Slot Pacer::schedule(Instant now, Pacing pacing, Duration period) {
  if (pacing == Pacing::kUncapped) {
    due_ = last_release_ = now;
    return {now, 0};
  }
  // Whole periods only, towards zero. A display a little faster than its stated rate gives -1.
  const auto periods_late = (now - due_) / period;
  Slot slot{std::max(now, due_), static_cast<int>(std::max<Duration::rep>(periods_late, 0))};
  due_ += period * (1 + (pacing == Pacing::kVsync ? periods_late : slot.missed));
  // The display has waited already. This only keeps the loop from spinning if it stops doing so.
  if (pacing == Pacing::kVsync) slot.release = std::max(now, last_release_ + period / 2);
  last_release_ = slot.release;
  return slot;
}

int Pacer::catch_up(Instant now, Duration period) {
  const auto missed = std::max<Duration::rep>((now - due_ + period) / period, 0);
  due_ += period * missed;
  return static_cast<int>(missed);
}

int refreshes_skipped(Duration interval, Duration period) {
  return static_cast<int>(std::max<Duration::rep>((interval + period / 2) / period - 1, 0));
}

}  // namespace mullion
