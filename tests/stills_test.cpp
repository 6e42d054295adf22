#include <algorithm>

#include "media/playlist.h"
#include "media/stills/image_file.h"
#include "media/stills/raster.h"
#include "tests/support/clips.h"

namespace mullion::test {
namespace {

using namespace std::string_literals;

double mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t index = 0; index < a.pixels().size(); ++index) {
    for (int c = 0; c < 3; ++c)
      sum += std::abs(channel_of(a.pixels()[index], c) - channel_of(b.pixels()[index], c));
  }
  return sum / 3 / static_cast<double>(a.pixels().size());
}

class Stills : public ::testing::Test {
 protected:
  static std::string error_reading(const Path& path) {
    return error_from([&] { static_cast<void>(first_frame_of(path)); });
  }
  static Image real(const Path& name, Size size = {}) {
    return shown(first_frame_of(corpus() / "images" / name), size);
  }

  ScratchFolder folder;
};

TEST_F(Stills, KeepTheirCodesInEveryLosslessFormatUnderAnyName) {
  const Image noise = noise_image({37, 21}, 1);
  write_png(folder / "a.png", noise);
  for (const char* name : {"Größe:100%d.bmp", "a.tga", "a.ppm", "a.tiff", "a.webp"}) {
    ffmpeg(folder, "-i a.png -lossless 1 out" + extension_of(name));
    std::filesystem::rename(folder / ("out" + extension_of(name)), folder / name);
    EXPECT_EQ(largest_difference(noise, shown(first_frame_of(folder / name))), 0) << name;
  }
  std::filesystem::rename(folder / "a.webp", folder / "misnamed.jpg");
  EXPECT_EQ(largest_difference(noise, shown(first_frame_of(folder / "misnamed.jpg"))), 0);
}

TEST_F(Stills, APnmIsReadAtItsStatedDepth) {
  EXPECT_EQ(
      *shown(first_frame_of(folder.write("deep.ppm", "P6 1 1 65535\n\xc0\xc0\x80\x80\x40\x40")))
           .row(0),
      rgba8(192, 128, 64));
  EXPECT_EQ(*shown(first_frame_of(folder.write("shallow.pgm", "P5 1 1 15\n\x0f"))).row(0),
            rgba8(255, 255, 255));
}

TEST_F(Stills, ShowTransparencyOverBlack) {
  const std::string header = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x28"s;  // TGA, 2 × 1, BGRA
  const Image image = read_image(folder.write("a.tga", header + "\xff\xff\xff\0\0\x64\xc8\x80"s));
  EXPECT_EQ(image.row(0)[0], rgba8(0, 0, 0));
  EXPECT_EQ(image.row(0)[1], rgba8(100, 50, 0));
}

TEST_F(Stills, SixteenBitsKeepWhatLiesBetweenTwoCodes) {
  // 102 / 65535 is 0.4 of a code. A gamma of 3 lifts its light, 1.2e-4, to 0.0494: code 62.8.
  folder.write("dim.pgm", "P5 1 1 65535\n\0\x66"s);
  for (const std::string name : {"dim.png", "dim.tif"}) {
    ffmpeg(folder, "-i dim.pgm " + name);
    const Wall wall = with(make_grid({1, 1}, {1, 1}), {"1.gamma=3", "wall.dither=false"});
    EXPECT_EQ(*render_wall(*make_cpu_backend(), first_frame_of(folder / name), wall)[0].row(0),
              rgba8(63, 63, 63))
        << name;
  }
}

TEST_F(Stills, APanoramaIsReducedInLinearLight) {
  Raster stripes{{40000, 6}, false, {std::malloc(std::size_t{40000} * 6 * 4), std::free}};
  auto* pixel = static_cast<Rgba8*>(stripes.samples.get());
  for (int index = 0; index < 40000 * 6; ++index)
    pixel[index] = index / 40000 % 3 == 0 ? rgba8(255, 255, 255) : kOpaque;
  Frame frame;
  store_raster(stripes, {}, frame);
  EXPECT_EQ(frame.view().shape.size, (Size{13334, 2}));
  EXPECT_THAT(shown(frame).pixels(), ::testing::Each(rgba8(156, 156, 156)));  // a third of white
}

TEST_F(Stills, ABrokenOneGivesTheCause) {
  write_png(folder / "whole.png", noise_image({40, 40}, 1));
  ffmpeg(folder, "-i whole.png whole.bmp whole.jpg whole.tif whole.ppm");
  for (const std::string type : {"png", "bmp", "jpg", "tif", "ppm"}) {
    const std::string whole = folder.read("whole." + type);
    EXPECT_THAT(error_reading(folder.write("cut." + type, whole.substr(0, whole.size() * 2 / 3))),
                HasSubstr("the image is "))
        << type;
  }
  EXPECT_EQ(error_reading(folder.write("empty.jpg", "")), "the file is empty");
  EXPECT_THAT(error_reading(folder.write("page.jpg", "<html></html>")),
              HasSubstr("the image is broken"));
  EXPECT_THAT(
      error_reading(folder.write("huge.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\x20\x4e\x20\x4e\x20\x28"s)),
      HasSubstr("it is 20000x20000"));
}

TEST_F(Stills, RealFilesOpenOrAreRefused) {
  MULLION_REQUIRE_CORPUS();
  int opened = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus() / "images")) {
    if (!is_still(entry.path())) continue;
    const bool is_arithmetic = entry.path().filename() == "unsupported_arithmetic.jpg";
    EXPECT_THAT(error_reading(entry.path()),
                HasSubstr(is_arithmetic ? "cannot be decoded" : "no error"))
        << entry.path();
    ++opened;
  }
  EXPECT_GT(opened, 40);
}

TEST_F(Stills, RealPhotographsComeOutUpright) {
  MULLION_REQUIRE_CORPUS();
  const Image upright = real("exif/Landscape_2.jpg", {600, 450});
  EXPECT_LT(mean_difference(upright, real("exif/Landscape_1.jpg")), 16);
  for (int orientation = 3; orientation <= 8; ++orientation) {
    // They differ only in their digit, and in how JPEG's blocks fall.
    EXPECT_LT(mean_difference(upright,
                              real(fmt::format("exif/Landscape_{}.jpg", orientation), {600, 450})),
              6)
        << orientation;
  }
}

TEST_F(Stills, RealProfilesAreApplied) {
  MULLION_REQUIRE_CORPUS();
  const Image converted = real("wide-gamut/Nikon-D300-12bit_2020_g1_dt.png");
  const Image srgb = real("wide-gamut/Nikon-D300-12bit_srgb8_dt.png");
  EXPECT_LT(mean_difference(converted, srgb), 0.8);
  EXPECT_LE(largest_difference(converted, srgb), 9);
  // Its watermark lies outside sRGB, so on an sRGB screen it vanishes. Lower down is a label.
  const Image blue = real("wide-gamut/P3-sRGB-blue.png");
  EXPECT_LE(largest_difference(blue, flat_image({1000, 800}, rgba8(0, 0, 255))), 2);
}

TEST_F(Stills, RealPngsOfOnePictureAgree) {
  MULLION_REQUIRE_CORPUS();
  for (const char* type : {"0g08", "0g16", "2c08", "2c16", "3p08", "6a08", "6a16"}) {
    EXPECT_EQ(largest_difference(real(fmt::format("pngsuite/basn{}.png", type)),
                                 real(fmt::format("pngsuite/basi{}.png", type))),
              0)
        << type;
  }
  // Each stores a patch of half of full green, with a gamma of 0.35, 1.0 or 2.5.
  for (const char* name :
       {"pngsuite/g03n2c08.png", "pngsuite/g10n2c08.png", "pngsuite/g25n2c08.png"}) {
    EXPECT_NEAR(channel_of(real(name).row(4)[20], 1), 188, 1) << name;
  }
}

}  // namespace
}  // namespace mullion::test
