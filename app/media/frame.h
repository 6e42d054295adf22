// One picture of the content, and where it belongs in time.
#pragma once

#include <memory>
#include <vector>

#include "kernels/content.h"
#include "support/files.h"

namespace mullion {

/// From how a picture is stored to how it is shown. The flips are on the axes as shown.
struct Orientation {
  bool transposes = false;
  bool flips_x = false;
  bool flips_y = false;

  bool operator==(const Orientation&) const = default;
};

struct Geometry {
  Orientation orientation;
  double pixel_aspect = 1;  // a stored pixel's width over its height
  bool fills_wall = false;  // drawn for the wall's bounds, whatever its own proportions
};

/// A file, stream or pattern, as it is played once.
struct Item {
  std::string name;
  Path path;              // empty unless it is a file
  std::size_t place = 0;  // among all that the playlist's entries stand for
  std::size_t count = 1;
  double seconds = 0;  // its length, or 0 where it has none
  bool is_still = false;
  bool is_live = false;
  std::shared_ptr<const std::vector<Path>> list;  // that `place` is in; null unless it is a file
};

/// Immutable once a player has handed it out.
struct Frame {
  explicit Frame(std::pmr::memory_resource* host_memory = std::pmr::get_default_resource())
      : memory(host_memory) {}

  // Both leave the texels undefined, and keep the memory where the shape stays.
  Image& canvas(Size size);
  ContentBuffer& planes(const ContentShape& shape);
  /// For a decoder on the GPU to fill.
  ContentBuffer& device_planes();

  [[nodiscard]] ContentView view() const {
    return image.size().area() > 0 ? view_of(image) : buffer.view();
  }

  std::pmr::memory_resource* memory;
  Image image;  // one of these two is empty
  ContentBuffer buffer;
  bool is_on_device = false;
  Geometry geometry;

  // A clip sets these.
  double time = 0;         // seconds into the clip
  std::int64_t index = 0;  // in the clip
  std::int64_t tick = 0;   // counts the pictures, skipped ones too
  std::uint64_t id = 0;    // differs between any two pictures in the process
  float decode_ms = 0;

  // A player sets these, and makes `tick` run on through items.
  double due = 0;  // seconds on its timeline
  std::shared_ptr<const Item> item;
};

}  // namespace mullion
