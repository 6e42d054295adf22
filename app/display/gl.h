// Move-only owners of OpenGL objects. Make and destroy each with a context of its share group
// current; framebuffers and vertex arrays belong to one context alone.
#pragma once

#include <memory>
#include <utility>

#include "kernels/image.h"

struct __GLsync;  // NOLINT(bugprone-reserved-identifier): OpenGL's own name

namespace mullion::gl {

class Object {
 public:
  using Destroy = void (*)(unsigned name);

  Object() = default;
  Object(unsigned name, Destroy destroy) : name_(name), destroy_(destroy) {}
  Object(Object&& other) noexcept { *this = std::move(other); }
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) destroy_(name_);
  }

  [[nodiscard]] unsigned name() const { return name_; }

 private:
  unsigned name_ = 0;
  Destroy destroy_ = nullptr;
};

/// RGBA8, with linear filtering.
class Texture {
 public:
  Texture() = default;
  /// With `is_srgb`, sampling gives light instead of codes. Throws Error where the card cannot
  /// hold it.
  explicit Texture(Size size, bool is_srgb = false);

  /// `image` must have this size.
  void upload(const Image& image) const;
  [[nodiscard]] unsigned name() const { return object_.name(); }
  [[nodiscard]] Size size() const { return size_; }

 private:
  Object object_;
  Size size_;
};

[[nodiscard]] Object make_framebuffer(const Texture& target);

/// A point in one context's commands, which any context can wait for.
class Fence {
 public:
  /// Marks, and sends off, everything that the current context has been asked so far.
  [[nodiscard]] static Fence now();

  /// Holds back the current context's later commands, but not the thread.
  void wait_on_gpu() const;
  void wait_on_cpu() const;

 private:
  struct Delete {
    void operator()(__GLsync* sync) const;
  };
  std::unique_ptr<__GLsync, Delete> sync_;
};

}  // namespace mullion::gl
