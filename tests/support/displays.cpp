#include "tests/support/displays.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "match/match.h"

namespace mullion::test {
namespace {

std::vector<Triple> patches(int side) {
  std::vector<Triple> codes = lattice_codes(side);
  for (int code = 8; code < 255; code += 8) codes.push_back(all_three(code / 255.0));
  return codes;
}

}  // namespace

Triple TrueDisplay::xyz(const Triple& code) const {
  Triple drive{};
  for (std::size_t c = 0; c < 3; ++c) drive[c] = std::pow(code[c], gamma[c]);
  drive =
      (drive + all_three(white_boost * drive[0] * drive[1] * drive[2])) * (1 / (1 + white_boost));
  return black + rgb_to_xyz(primaries, xyz_of(white, luminance) - black) * drive;
}

Triple TrueDisplay::xyz(Rgba8 pixel) const {
  return xyz(Triple{channel_of(pixel, 0) / 255.0, channel_of(pixel, 1) / 255.0,
                    channel_of(pixel, 2) / 255.0});
}

std::string TrueDisplay::as_csv(int side) const {
  std::string text = "R,G,B,X,Y,Z\n";
  for (const Triple& code : patches(side))
    text += fmt::format("{:g},{:.5f}\n", fmt::join(code * 255, ","), fmt::join(xyz(code), ","));
  return text;
}

std::string TrueDisplay::as_ti3(bool is_absolute, double card_gain) const {
  const std::vector<Triple> codes = patches(6);
  std::string text = "CTI3\n\nCOLOR_REP \"RGB_XYZ\"\n";
  if (is_absolute)
    text += fmt::format("LUMINANCE_XYZ_CDM2 \"{}\"\n", fmt::join(xyz(all_three(1)), " "));
  text += fmt::format(
      "NUMBER_OF_FIELDS 6\nBEGIN_DATA_FORMAT\nXYZ_X XYZ_Y XYZ_Z RGB_R RGB_G RGB_B\n"
      "END_DATA_FORMAT\nNUMBER_OF_SETS {}\nBEGIN_DATA\n",
      codes.size());
  for (const Triple& code : codes)
    text += fmt::format("{:.6f} {:.4f}\n", fmt::join(xyz(code) * (100 / luminance), " "),
                        fmt::join(code * 100, " "));
  text += "END_DATA\n";
  if (card_gain == 1) return text;
  return text + fmt::format(
                    "CAL\n\nNUMBER_OF_FIELDS 4\nBEGIN_DATA_FORMAT\nRGB_I RGB_R RGB_G RGB_B\n"
                    "END_DATA_FORMAT\nNUMBER_OF_SETS 2\nBEGIN_DATA\n0 0 0 0\n1 1 {} 1\nEND_DATA\n",
                    card_gain);
}

std::array<TrueDisplay, 3> mismatched_displays() {
  return {{{{{{0.66, 0.32}, {0.28, 0.65}, {0.15, 0.05}}},
            {0.30, 0.32},
            310,
            {0.5, 0.5, 0.7},
            {2.1, 2.2, 2.3}},
           {{{{0.63, 0.34}, {0.32, 0.59}, {0.155, 0.07}}},
            {0.32, 0.34},
            240,
            {0.9, 1.0, 1.0},
            {2.4, 2.4, 2.4}},
           {kBt709, {0.31, 0.35}, 280, {0.25, 0.3, 0.3}, {2.0, 1.9, 2.0}}}};
}

Wall with_readings(Wall wall, std::span<const TrueDisplay> displays, const ScratchFolder& folder) {
  for (std::size_t index = 0; index < wall.screens.size(); ++index)
    wall.screens[index].measurements =
        folder.write(fmt::format("{}.csv", index), displays[index].as_csv());
  return wall;
}

Wall matched(const Wall& wall) {
  return applied(wall, match_screens(wall).command);
}

std::vector<Image> render_on_each(Backend& backend, const Image& picture, const Wall& wall) {
  const auto [width, height] = picture.size();
  Image tiled({width * static_cast<int>(wall.screens.size()), height});
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < tiled.size().width; ++x) tiled.row(y)[x] = picture.row(y)[x % width];
  }
  return render_wall(backend, frame_of(tiled), wall);
}

double srgb_light(double code) {
  return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
}

double srgb_code(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

double difference(const Triple& a, const Triple& b, const Triple& white) {
  return ciede2000(lab_of(a, white), lab_of(b, white));
}

void OnEachBackend::SetUp() {
  if (GetParam() == BackendKind::kCuda) MULLION_REQUIRE_CUDA();
  backend = GetParam() == BackendKind::kCuda ? make_cuda_backend(TextureRoute::kNone)
                                             : make_cpu_backend();
}

}  // namespace mullion::test
