// What many tests need: scratch folders, pictures, rendering, waiting, and running programs.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "render/backend.h"
#include "support/error.h"
#include "support/files.h"
#include "wall/wall.h"

namespace mullion {
class Player;
}  // namespace mullion

namespace mullion::test {

using ::testing::HasSubstr;
using ::testing::Not;

/// Removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  /// Makes the file, and any folders on the way.
  Path write(const Path& name, std::string_view bytes) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::string read(const Path& name) const;

 private:
  Path path_;
};

[[nodiscard]] Image flat_image(Size size, Rgba8 colour);
[[nodiscard]] Image noise_image(Size size, unsigned seed);
[[nodiscard]] Image copy_of(const Image& image);
[[nodiscard]] Image read_image(const Path& path);
/// In codes, over `b` and the part of `a` that starts at (left, top).
[[nodiscard]] int largest_difference(const Image& a, const Image& b, int left = 0, int top = 0);

/// After assignments as for --set.
[[nodiscard]] Wall with(Wall wall, const std::vector<std::string>& assignments);
[[nodiscard]] Frame frame_of(const Image& image);
[[nodiscard]] std::vector<Image> render_wall(Backend& backend, const Frame& frame, const Wall& wall,
                                             const BakeOptions& options = {});
/// It has started.
[[nodiscard]] std::shared_ptr<Player> play_pattern(std::string_view name, const Layout& layout,
                                                   double rate);

/// Why CUDA cannot run here, or empty.
[[nodiscard]] const std::string& cuda_problem();
/// The folder of real files that MULLION_CORPUS names, or empty.
[[nodiscard]] Path corpus();

/// The message of the Error that `step` throws, or "no error".
[[nodiscard]] std::string error_from(const std::function<void()>& step);

/// Polls until it holds. The limit only keeps a failing test from hanging.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

}  // namespace mullion::test

#define MULLION_REQUIRE_CUDA()                  \
  if (!::mullion::test::cuda_problem().empty()) \
  GTEST_SKIP() << "no GPU: " << ::mullion::test::cuda_problem()

#define MULLION_REQUIRE_CORPUS() \
  if (::mullion::test::corpus().empty()) GTEST_SKIP() << "MULLION_CORPUS is not set"
