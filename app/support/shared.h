#pragma once

#include <mutex>
#include <utility>

namespace mullion {

/// A value that threads pass to each other by copying. The lock is held only for the copy.
template <typename T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : value_(std::move(value)) {}

  [[nodiscard]] T get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

  /// Returns the previous value, so that it is destroyed outside the lock.
  T set(T value) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(value_, std::move(value));
  }

 private:
  mutable std::mutex mutex_;
  T value_{};
};

}  // namespace mullion
