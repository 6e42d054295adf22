// LUTs, profiles, uniformity and exports, through the kernels.
#include <fmt/format.h>
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "colour/cube.h"
#include "colour/samples.h"
#include "kernels/cpu/cpu_kernel.h"
#include "media/stills/image_file.h"
#include "render/colour_probe.h"
#include "render/light_image.h"
#include "tests/support/displays.h"
#include "tests/support/process.h"

namespace mullion::test {
namespace {

constexpr Size kSize{67, 33};

Triple codes_of(Rgba8 pixel) {
  return {channel_of(pixel, 0) / 255.0, channel_of(pixel, 1) / 255.0, channel_of(pixel, 2) / 255.0};
}

/// In float64, by walking through the cell in the order of the shares.
Triple through(const CubeTable& table, const Triple& input, bool is_lattice) {
  if (table.size == 0) return input;
  std::array<std::size_t, 3> node{};
  Triple share{};
  for (std::size_t c = 0; c < 3; ++c) {
    const double at =
        std::clamp((input[c] - table.domain_min[c]) / (table.domain_max[c] - table.domain_min[c]),
                   0.0, 1.0) *
        (table.size - 1);
    node[c] = static_cast<std::size_t>(std::min(std::floor(at), table.size - 2.0));
    share[c] = at - static_cast<double>(node[c]);
  }
  const auto side = static_cast<std::size_t>(table.size);
  const auto here = [&] {
    Triple value{};
    for (std::size_t c = 0; c < 3; ++c)
      value[c] = table.rows[is_lattice ? node[0] + side * (node[1] + side * node[2]) : node[c]][c];
    return value;
  };
  std::array<std::size_t, 3> order{0, 1, 2};
  std::ranges::sort(order, std::greater{}, [&](std::size_t c) { return share[c]; });
  Triple sum = here();
  for (const std::size_t c : order) {
    const Triple before = here();
    ++node[c];
    sum = sum + (here() - before) * share[c];
  }
  return sum;
}

class Graded : public OnEachBackend {
 protected:
  [[nodiscard]] static Wall wall_with(const std::vector<std::string>& settings) {
    return with(with(make_grid({1, 1}, kSize), {"wall.dither=false"}), settings);
  }
  [[nodiscard]] Image render(const Image& picture, const std::vector<std::string>& settings) const {
    return std::move(render_wall(*backend, frame_of(picture), wall_with(settings)).front());
  }
  [[nodiscard]] Rgba8 through_lut(std::string_view text, Rgba8 colour) const {
    return *render(flat_image(kSize, colour), {"1.lut=" + folder.write("a.cube", text).string()})
                .row(0);
  }

  /// In codes, over noise; a miss within `light_slack` of white counts as none.
  template <typename Expect>
  [[nodiscard]] double worst_miss(const std::vector<std::string>& settings, Expect expect,
                                  double light_slack = 0) const {
    double worst = 0;
    const auto check = [&](const std::string& /*target*/) {
      const Image output = render(noise, settings);
      for (std::size_t index = 0; index < kSize.area(); ++index) {
        const Triple wanted = clamped_to_unit(expect(codes_of(noise.pixels()[index])));
        const Triple got = codes_of(output.pixels()[index]);
        for (std::size_t c = 0; c < 3; ++c) {
          if (std::abs(srgb_light(got[c]) - srgb_light(wanted[c])) > light_slack)
            worst = std::max(worst, 255 * std::abs(got[c] - wanted[c]));
        }
      }
    };
    GetParam() == BackendKind::kCpu ? cpu::for_each_vector_target(check) : check("");
    return worst;
  }

  [[nodiscard]] double worst_miss_of(const Path& lut) const {
    const Cube cube = read_cube(lut);
    return worst_miss({"1.lut=" + lut.string()}, [&](const Triple& code) {
      return through(cube.lattice, through(cube.curves, code, false), true);
    });
  }

  ScratchFolder folder;
  Image noise = noise_image(kSize, 3);
};

constexpr std::string_view kSwap =
    "LUT_3D_SIZE 2\n0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n";

TEST_P(Graded, BothDialectsOfCubeAreRead) {
  const Rgba8 colour = rgba8(10, 100, 200);
  EXPECT_EQ(through_lut(kSwap, colour), rgba8(200, 10, 100));
  EXPECT_EQ(
      through_lut(
          "\xef\xbb\xbfTITLE \"a # b\"\r\nlut_1d_size 2\r\n\r\n1 1 1\r\n# dark\r\n.0\t0 0 \r\n",
          colour),
      rgba8(245, 155, 55));
  EXPECT_EQ(through_lut("DOMAIN_MAX 1 2 0.5\n" + std::string(kSwap), colour), rgba8(255, 10, 50));
  EXPECT_EQ(through_lut("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_INPUT_RANGE 0 "
                        "4\nLUT_3D_SIZE 2\n0 0 0\n4 4 4\n" +
                            std::string(kSwap.substr(14)),
                        colour),
            rgba8(100, 5, 50));
  EXPECT_EQ(through_lut("LUT_IN_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n", rgba8(0, 0, 255)),
            rgba8(16, 16, 234));
  EXPECT_EQ(through_lut("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + std::string(kSwap), colour),
            rgba8(200, 10, 100));
}

TEST_P(Graded, ABrokenCubeIsNamed) {
  const auto refusal = [this](const std::string& text) {
    return error_from([&] { static_cast<void>(through_lut(text, 0)); });
  };
  EXPECT_THAT(refusal("LUT_3D_SIZE 2\n0 0 0\n"), HasSubstr("a.cube: it ends 7 rows early"));
  EXPECT_THAT(refusal(std::string(kSwap) + "1 1 1\n"), HasSubstr("a.cube:10: more rows"));
  EXPECT_THAT(refusal("LUT_3D_SIZE 1000\n"), HasSubstr("from 2 to 129"));
  EXPECT_THAT(refusal("LUT_1D_SIZE 2\n0 0\n"), HasSubstr(":2: expected 3 numbers"));
  EXPECT_THAT(refusal("DOMAIN_MAX 0 0 0\n" + std::string(kSwap)), HasSubstr("must rise"));
  EXPECT_THAT(refusal(""), HasSubstr("no LUT_3D_SIZE"));
}

TEST_P(Graded, ALutIsWithinACodeOfFloat64AndActsOnItsOwnScreenAlone) {
  std::mt19937 random(7);
  for (const int side : {2, 5, 33}) {
    std::string text =
        fmt::format("LUT_1D_SIZE 3\nLUT_3D_SIZE {}\n0 -0.1 0\n0.4 0.5 0.7\n1 1 1.1\n", side);
    for (int value = 0; value < 3 * side * side * side; ++value)
      text += fmt::format("{}{}", std::uniform_real_distribution(-0.1, 1.1)(random),
                          value % 3 == 2 ? '\n' : ' ');
    EXPECT_LT(worst_miss_of(folder.write("a.cube", text)), 1) << side;
  }
  const Wall wall = with(make_grid({3, 1}, kSize), {"2.lut=" + (folder / "a.cube").string()});
  const std::vector<Image> outputs = render_on_each(*backend, noise, wall);
  EXPECT_EQ(largest_difference(outputs[0], noise), 0);
  EXPECT_EQ(largest_difference(outputs[2], noise), 0);
}

TEST_P(Graded, AnIdentityLutChangesNoCodeEvenWithDither) {
  const Path lut = folder.write("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  EXPECT_EQ(largest_difference(render(noise, {"wall.dither=true", "1.lut=" + lut.string()}), noise),
            0);
}

TEST_P(Graded, EveryRealLutGivesItsRightResult) {
  MULLION_REQUIRE_CORPUS();
  const Path luts = corpus() / "luts";
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(luts)) {
    if (!entry.is_regular_file() || entry.path() == luts / "colour-resolve/eotf_sRGB_3D.cube")
      continue;
    EXPECT_LT(worst_miss_of(entry.path()), 1) << entry.path();
    ++count;
  }
  EXPECT_EQ(count, 14);
  EXPECT_THAT(
      error_from([&] { static_cast<void>(read_cube(luts / "colour-resolve/eotf_sRGB_3D.cube")); }),
      HasSubstr("a table that it does not have"));
  EXPECT_EQ(through(read_cube(luts / "colour-iridas/Demo.cube").curves, {0.5, 1, 1.5}, false),
            (Triple{0.5, 1, 1.5}));
  EXPECT_EQ(through(read_cube(luts / "ocio/iridas_3d.cube").lattice, {1, 1.5, 0.5}, true),
            all_three(1));
  EXPECT_EQ(
      through(read_cube(luts / "colour-iridas/RGB_1_0.5_0.25.cube").lattice, all_three(1), true),
      (Triple{1, 0.5, 0.25}));
}

TEST_P(Graded, EveryRealMatrixProfileAgreesWithLittleCms) {
  MULLION_REQUIRE_CORPUS();
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(corpus() / "icc")) {
    if (entry.path().extension() != ".icc") continue;
    cmsHPROFILE content = cmsCreate_sRGBProfile();
    cmsHPROFILE display = cmsOpenProfileFromFile(entry.path().c_str(), "r");
    cmsHTRANSFORM transform = cmsCreateTransform(
        content, TYPE_RGB_DBL, display, TYPE_RGB_DBL, INTENT_RELATIVE_COLORIMETRIC,
        cmsFLAGS_NOOPTIMIZE | cmsFLAGS_BLACKPOINTCOMPENSATION);
    const auto expect = [transform](Triple code) {
      cmsDoTransform(transform, code.data(), code.data(), 1);
      return code;
    };
    EXPECT_LT(worst_miss({"1.profile=" + entry.path().string()}, expect, 0.002), 1) << entry.path();
    cmsDeleteTransform(transform);
    cmsCloseProfile(display);
    cmsCloseProfile(content);
    ++count;
  }
  EXPECT_EQ(count, 7);
  EXPECT_EQ(largest_difference(
                render(noise, {"1.profile=" + (corpus() / "icc/sRGB-v4.icc").string()}), noise),
            0);
}

TEST_P(Graded, AProfilesCardCurvesActOnce) {
  MULLION_REQUIRE_CORPUS();
  const auto white = [this](const char* who, ScreenSet straight_ramps) {
    const Wall wall =
        wall_with({"1.profile=" + (corpus() / "icc/aoc-q3279-v2-lut-vcgt.icm").string(), who});
    return *render_wall(*backend, frame_of(flat_image(kSize, ~0U)), wall,
                        {.straight_ramps = straight_ramps})[0]
                .row(0);
  };
  EXPECT_EQ(white("1.card_curves=auto", 0), rgba8(255, 255, 255));
  EXPECT_EQ(white("1.card_curves=desktop", 1), rgba8(255, 255, 255));
  EXPECT_EQ(white("1.card_curves=auto", 1), rgba8(255, 243, 240));
  EXPECT_EQ(white("1.card_curves=mullion", 0), rgba8(255, 243, 240));
}

/// Dimmer towards the edges, most of all at the right, and bluer at the top.
Triple uneven_light(double x, double y) {
  const double level = 0.9 - 0.5 * (x - 0.4) * (x - 0.4) - 0.3 * (y - 0.5) * (y - 0.5);
  return {level, level, level * (1.04 - 0.08 * y)};
}

TEST_P(Graded, UniformityEvensOutATurnedScreenFromAGridOrAPhotograph) {
  std::string grid = "column;row;X;Y;Z\n";
  for (int cell = 0; cell < 35; ++cell) {
    const auto [row, column] = std::div(cell, 5);
    const Triple xyz =
        rgb_to_xyz(kBt709, xyz_of(kD65, 300)) * uneven_light((column + 0.5) / 5, (row + 0.5) / 7);
    grid += fmt::format("{};{};{}\n", column + 1, row + 1, fmt::join(xyz, ";"));
  }
  Image photograph({240, 480});
  for (int y = 0; y < 480; ++y) {
    for (int x = 0; x < 240; ++x) {
      const auto code = [&](std::size_t c) {
        return static_cast<unsigned>(
            std::lround(255 * srgb_code(uneven_light((x + 0.5) / 240, (y + 0.5) / 480)[c])));
      };
      photograph.row(y)[x] = rgba8(code(0), code(1), code(2));
    }
  }
  write_png(folder / "white.png", photograph);
  for (const Path& file : {folder.write("grid.csv", grid), folder / "white.png"}) {
    const Image signal = render(flat_image({1, 1}, ~0U), {"wall.fit=stretch", "1.rotation=90",
                                                          "1.uniformity=" + file.string()});
    for (std::size_t c = 0; c < 3; ++c) {
      std::vector<double> seen;
      for (int y = 0; y < kSize.height; ++y) {
        for (int x = 0; x < kSize.width; ++x)
          seen.push_back(srgb_light(codes_of(signal.row(y)[x])[c]) *
                         uneven_light(1 - (y + 0.5) / kSize.height, (x + 0.5) / kSize.width)[c]);
      }
      EXPECT_LT(std::ranges::max(seen) / std::ranges::min(seen), 1.02) << file;
      EXPECT_GT(std::ranges::min(seen), 0.6) << file;
    }
  }
  EXPECT_THAT(
      error_from([&] {
        static_cast<void>(render(
            noise, {"1.uniformity=" +
                    folder.write("gap.csv", "row,col,Y\n1,1,90\n1,2,95\n2,1,92\n").string()}));
      }),
      HasSubstr("one reading for every cell"));
}

MULLION_ON_EACH_BACKEND(Graded);

TEST(LightImage, PhotographsComeUpright) {
  MULLION_REQUIRE_CORPUS();
  const auto read = [](int orientation) {
    return read_light_image(corpus() / fmt::format("images/exif/Landscape_{}.jpg", orientation),
                            {8, 6})
        .planes;
  };
  for (int orientation = 3; orientation <= 8; ++orientation)
    EXPECT_THAT(read(orientation), ::testing::Pointwise(::testing::FloatNear(0.06F), read(2)))
        << orientation;
}

TEST(Export, FfmpegReproducesTheWholeCorrection) {
  const ScratchFolder folder;
  const Image noise = noise_image({96, 96}, 1);
  write_png(folder / "in.png", noise);
  const std::array displays = mismatched_displays();
  const Wall wall =
      with(matched(with_readings(make_grid({3, 1}, noise.size()), displays, folder)),
           {"wall.dither=false", "all.temperature=5500", "all.contrast=1.1", "3.range=limited"});
  const std::vector<Image> signals = render_on_each(*make_cpu_backend(), noise, wall);
  for (const std::size_t screen : {0U, 2U}) {
    folder.write("out.cube", export_cube(wall, screen));
    Process ffmpeg({"ffmpeg", "-y", "-i", "in.png", "-vf", "lut3d=out.cube", "out.png"},
                   folder.path());
    ASSERT_EQ(ffmpeg.wait(), 0) << ffmpeg.output();
    const Image theirs = read_image(folder / "out.png");
    // FFmpeg rounds down, and no lattice can follow the corner where a colour clips.
    std::size_t far = 0;
    for (std::size_t index = 0; index < noise.size().area(); ++index) {
      const Triple apart =
          (codes_of(theirs.pixels()[index]) - codes_of(signals[screen].pixels()[index])) * 255;
      far += std::max(std::ranges::max(apart), -std::ranges::min(apart)) > 1.5 ? 1U : 0U;
    }
    EXPECT_LT(far, noise.size().area() / 100);
    EXPECT_LE(largest_difference(theirs, signals[screen]), 8);
  }
}

TEST(Reloading, AChangedFileIsReadAgainAndABrokenOneIsNot) {
  const ScratchFolder folder;
  const Wall wall =
      with(make_grid({1, 1}, {1, 1}), {"1.lut=" + folder.write("a.cube", kSwap).string()});
  const auto lattice_of = [](const BakedWall& baked) {
    RenderPlan plan;
    baked.place({1, 1}, {}, plan);
    return plan.screens[0].tables.lut_lattice;
  };
  const BakedWall first(wall);
  EXPECT_FALSE(first.is_stale());
  folder.write("a.cube", kSwap.substr(0, 30));
  EXPECT_TRUE(first.is_stale());
  const BakedWall second(wall, {}, &first);
  EXPECT_EQ(lattice_of(second), lattice_of(first));
  EXPECT_FALSE(second.is_stale());
  folder.write("a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  EXPECT_EQ(lattice_of(BakedWall(wall, {}, &second)), nullptr);
}

}  // namespace
}  // namespace mullion::test
