#include "bench/cases.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "colour/cube.h"
#include "colour/samples.h"
#include "match/match.h"
#include "support/atomic_file.h"

namespace mullion::bench {
namespace {

using speed::Pixels;
using speed::standard_wall;

/// A LUT of 33 nodes a side, in a file for as long as this lives.
class LutFile {
 public:
  LutFile() {
    CubeTable lattice{.size = 33};
    for (const auto& [r, g, b] : lattice_codes(lattice.size))
      lattice.rows.push_back(
          {narrow(0.9 * r + 0.1 * g * b), narrow(g * (0.8 + 0.2 * g)), narrow(b)});
    write_atomically(path_, format_cube(lattice, "bench"));
  }
  LutFile(const LutFile&) = delete;
  LutFile& operator=(const LutFile&) = delete;
  ~LutFile() { ::unlink(path_.c_str()); }

  [[nodiscard]] std::string setting() const { return "all.lut=" + path_.string(); }

 private:
  Path path_ =
      std::filesystem::temp_directory_path() / fmt::format("mullion-bench-{}.cube", ::getpid());
};

/// Every screen gets a residual, as real ones do.
Wall matched_wall() {
  Wall wall = standard_wall();
  int panel = 0;
  for (Screen& screen : wall.screens) screen.simulated_panel = ++panel;
  wall = applied(wall, match_screens(wall).command);
  for (Screen& screen : wall.screens) screen.fit_residual.assign(3 * kResidualNodes, 0.1);
  return wall;
}

struct Source {
  Size size = k8K;
  Format format = Format::kRgba8;
  Pixels pixels = Pixels::kNoise;
  bool is_hdr = false;
};

class CaseList {
 public:
  explicit CaseList(const std::string& filter) : filter_(filter) {}

  void add(const std::string& label, const Wall& wall,
           const std::vector<std::string>& settings = {}, const Source& source = {}, int radius = 0,
           Chain chain = Chain::kNone) {
    if (!std::regex_search(label, filter_)) return;
    Command command{speed::blur_of_radius(radius)};
    std::ranges::transform(settings, std::back_inserter(command), parse_assignment);
    all.push_back({label, chain, radius, {applied(wall, command), frame_for(source)}});
  }

  std::vector<Case> all;

 private:
  std::shared_ptr<const Frame> frame_for(const Source& source) {
    auto& frame = frames_[{source.size.width, source.format, source.pixels, source.is_hdr}];
    if (frame) return frame;
    frame = speed::make_frame(source.size, source.format, source.pixels);
    if (source.is_hdr) {
      VideoColour& colour = frame->buffer.colour();
      colour.is_wide = true;
      colour.transfer = VideoTransfer::kPq;
      colour.peak = 5;
    }
    return frame;
  }

  std::regex filter_;
  std::map<std::tuple<int, Format, Pixels, bool>, std::shared_ptr<Frame>> frames_;
};

}  // namespace

std::vector<Case> cases(const std::string& filter) {
  const Wall wall = standard_wall();
  const Wall with_bezels = standard_wall({2, 2}, k4K, 60);
  const Wall overlapping = standard_wall({2, 2}, k4K, -400);
  const std::string bilinear = "wall.scaler=bilinear";
  const std::string pinned = "all.corners=[60, 40, -50, 20, -70, -45, 30, -25]";
  const Source picture{.pixels = Pixels::kPicture};
  const Source video{k8K, Format::kYuv8, Pixels::kPicture};
  const Source overlapped_video{{7280, 3920}, Format::kYuv8, Pixels::kPicture};
  const LutFile lut;

  CaseList list(filter);
  list.add("Colour only", wall, {}, {}, 0, Chain::kColour);
  for (const int radius : {1, 4, 8, 16, 32, 63})
    list.add(fmt::format("Radius {}", radius), wall, {}, {}, radius, Chain::kColour);
  list.add("Radius 8, on a picture", wall, {}, picture, 8);
  list.add("Radius 8 on one screen", wall, {"1.blur=2.66"});
  list.add("Every colour slider", wall,
           {"all.contrast=1.1", "all.saturation=1.1", "all.gamma=0.9", "all.lift=0.01"});
  list.add("Sharpen", wall, {"all.sharpen=1"});
  list.add("LUT", wall, {lut.setting()}, picture);
  list.add("Matched", matched_wall(), {}, picture);
  list.add("Sixteen 1080p screens", standard_wall({4, 4}, {1920, 1080}));
  list.add("Sixteen 1080p screens, radius 8", standard_wall({4, 4}, {1920, 1080}), {}, {}, 8);
  list.add("Odd sizes", standard_wall({2, 2}, {3837, 2159}), {}, {{7674, 4318}});
  list.add("Bezels, bilinear", with_bezels, {bilinear});
  list.add("Bezels, bilinear, radius 8", with_bezels, {bilinear}, {}, 8);
  list.add("Turned 90°, bilinear", standard_wall({2, 2}, {2160, 3840}),
           {bilinear, "all.resolution=[3840, 2160]", "all.rotation=90"}, {{4320, 7680}});
  list.add("Bezels, bicubic", with_bezels);
  list.add("Bezels, bilinear, on a picture", with_bezels, {bilinear}, picture);
  list.add("Bezels, bicubic, on a picture", with_bezels, {}, picture);
  list.add("4K enlarged, bicubic", wall, {}, {k4K}, 0, Chain::kCubic);
  list.add("8K shrunk to 4K", standard_wall({2, 2}, {1920, 1080}));
  list.add("NV12", wall, {}, video);
  list.add("NV12, radius 8", wall, {}, video, 8);
  list.add("P010", wall, {}, {k8K, Format::kYuv16, Pixels::kPicture});
  list.add("P010, HDR", wall, {}, {k8K, Format::kYuv16, Pixels::kPicture, true});
  list.add("4K NV12 enlarged, bicubic", wall, {}, {k4K, Format::kYuv8, Pixels::kPicture});
  list.add("NV12, blended", overlapping, {}, overlapped_video);
  list.add("NV12, blended, mesh warp, bicubic", overlapping,
           {pinned, "all.mesh_points=[2, 3]", "all.mesh=[0, 0, 0, 0, 12, 0, -9, 0, 0, 0, 0, 0]"},
           overlapped_video);
  list.add("Full show", overlapping, {bilinear, pinned, lut.setting()}, overlapped_video, 0,
           Chain::kFullShow);
  list.add("Full show, radius 8", overlapping, {bilinear, pinned, lut.setting()}, overlapped_video,
           8, Chain::kFullShow);
  return std::move(list.all);
}

std::array<int, 2> corner_of(std::size_t screen) {
  return {static_cast<int>(screen % 2) * k4K.width, static_cast<int>(screen / 2) * k4K.height};
}

std::array<unsigned char, 256> peer_curve() {
  std::array<unsigned char, 256> curve{};
  double code = 0;
  for (unsigned char& entry : curve)
    entry = static_cast<unsigned char>(255 * std::pow(code++ / 255, 0.95));
  return curve;
}

}  // namespace mullion::bench
