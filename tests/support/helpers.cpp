#include "tests/support/helpers.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

#include "media/patterns.h"
#include "media/player.h"
#include "media/stills/image_file.h"
#include "render/bake.h"
#include "support/clock.h"
#include "wall/commands.h"

namespace mullion::test {

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "mullion-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw Error("cannot make {}: {}", name, system_reason());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path ScratchFolder::write(const Path& name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string ScratchFolder::read(const Path& name) const {
  return read_file(path_ / name, 256 * kMebibyte);
}

Image flat_image(Size size, Rgba8 colour) {
  Image image(size);
  std::ranges::fill(image.pixels(), colour);
  return image;
}

Image noise_image(Size size, unsigned seed) {
  Image image(size);
  std::mt19937 random(seed);
  for (Rgba8& pixel : image.pixels()) pixel = static_cast<Rgba8>(random()) | kOpaque;
  return image;
}

Image copy_of(const Image& image) {
  Image copy(image.size());
  std::ranges::copy(image.pixels(), copy.row(0));
  return copy;
}

Image read_image(const Path& path) {
  Frame frame;
  read_still(path, frame);
  return std::move(frame.image);
}

int largest_difference(const Image& a, const Image& b, int left, int top) {
  if (left + b.size().width > a.size().width || top + b.size().height > a.size().height) return 256;
  int largest = 0;
  for (int y = 0; y < b.size().height; ++y) {
    for (int x = 0; x < b.size().width; ++x) {
      for (int c = 0; c < 3; ++c) {
        largest = std::max(largest, std::abs(channel_of(a.row(top + y)[left + x], c) -
                                             channel_of(b.row(y)[x], c)));
      }
    }
  }
  return largest;
}

Wall with(Wall wall, const std::vector<std::string>& assignments) {
  Command command;
  for (const std::string& text : assignments) command.push_back(parse_assignment(text));
  return applied(std::move(wall), command);
}

Frame frame_of(const Image& image) {
  Frame frame;
  frame.image = copy_of(image);
  return frame;
}

std::shared_ptr<Player> play_pattern(std::string_view name, const Layout& layout, double rate) {
  const auto make = [&pattern = find_pattern(name), layout, rate] {
    return pattern.make(layout, rate);
  };
  auto player = std::make_shared<Player>(make_programme("", make), PlayerOptions{});
  player->has_started(std::chrono::seconds(30));
  return player;
}

std::vector<Image> render_wall(Backend& backend, const Frame& frame, const Wall& wall,
                               const BakeOptions& options) {
  RenderPlan plan;
  const BakedWall baked(wall, options);
  baked.place(frame.view().shape.size, frame.geometry, plan);
  const std::shared_ptr<const Frame> borrowed(std::shared_ptr<void>(), &frame);
  backend.finish(backend.render({.frame = borrowed, .plan = plan, .uploads_again = true}));
  std::vector<Image> pictures;
  for (const Image& picture : backend.pictures()) pictures.push_back(copy_of(picture));
  return pictures;
}

const std::string& cuda_problem() {
  static const std::string problem = [] {
    const std::string message =
        error_from([] { static_cast<void>(make_cuda_backend(TextureRoute::kNone)); });
    return message == "no error" ? "" : message;
  }();
  return problem;
}

Path corpus() {
  const char* folder = std::getenv("MULLION_CORPUS");
  return folder != nullptr ? folder : "";
}

std::string error_from(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
#ifdef MULLION_SANITIZED
  constexpr Duration kPatience = 120s;
#else
  constexpr Duration kPatience = 30s;
#endif
  for (const Instant limit = Clock::now() + kPatience; Clock::now() < limit;
       std::this_thread::sleep_for(5ms)) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace mullion::test
