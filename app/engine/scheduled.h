#pragma once

#include <memory>

#include "support/show_clock.h"

namespace mullion {

/// Something that takes over at one moment on every node, or nothing.
template <typename T>
struct Scheduled {
  std::shared_ptr<T> value;
  ShowTime at{};

  void replace_if_due(std::shared_ptr<T>& present, ShowTime now) const {
    if (value && now >= at) present = value;
  }

  bool operator==(const Scheduled&) const = default;
};

}  // namespace mullion
