// The pixel promises, on every vector target of this CPU and on the GPU.
extern "C" {
#include <libavutil/pixdesc.h>
}
#include <rapidcheck.h>

#include <cmath>
#include <numeric>
#include <random>

#include "kernels/cpu/cpu_kernel.h"
#include "media/video/picture_converter.h"
#include "tests/support/helpers.h"
#include "tests/support/reference.h"
#include "wall/parameters.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

int whole(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

bool one_in(int count) {
  return whole(1, count) == 1;
}

double real(double low, double high) {
  return one_in(8) ? (one_in(2) ? low : high) : std::lerp(low, high, whole(0, 100000) / 1e5);
}

/// Mostly small, and sometimes long enough to cross the back ends' tiles.
Size any_size() {
  switch (whole(0, 7)) {
    case 0: return {whole(1, 3), whole(1, 3)};
    case 1: return {whole(500, 700), whole(1, 6)};
    case 2: return {whole(1, 6), whole(200, 600)};
    case 3: return {whole(120, 140), whole(30, 50)};
    default: return {whole(1, 70), whole(1, 40)};
  }
}

/// Noise, or what is harder for a blur and for the curves: sparks on black, shadows, flat colour.
Image any_content(Size size) {
  Image image = noise_image(size, static_cast<unsigned>(whole(0, 1000000)));
  const int kind = whole(0, 4);
  const Rgba8 first = *image.row(0);
  for (Rgba8& pixel : image.pixels()) {
    if (kind == 0) pixel = pixel % 23 == 0 ? rgba8(255, 255, 255) : kOpaque;
    if (kind == 1) pixel &= 0xff070707U;
    if (kind == 2) pixel = first;
  }
  return image;
}

/// The same content as the kernels and as the reference take it.
struct Sample {
  Sample(const Image& image)
      : frame(frame_of(image)), reference(image) {}  // NOLINT(google-explicit-constructor)
  Sample() = default;

  Frame frame;
  ReferenceContent reference;
};

/// Random codes in any layout that decoders give, through the product's own reading of the tags.
Sample any_video(Size size) {
  constexpr std::array kFormats{AV_PIX_FMT_YUV420P,     AV_PIX_FMT_NV12,        AV_PIX_FMT_P010LE,
                                AV_PIX_FMT_YUV422P10LE, AV_PIX_FMT_YUV444P12LE, AV_PIX_FMT_YUV411P};
  constexpr std::array kMatrices{std::tuple{AVCOL_SPC_BT470BG, 0.299, 0.114},
                                 std::tuple{AVCOL_SPC_BT709, 0.2126, 0.0722},
                                 std::tuple{AVCOL_SPC_BT2020_NCL, 0.2627, 0.0593}};
  constexpr std::array kSites{std::tuple{AVCHROMA_LOC_LEFT, 0.0, 0.5},
                              std::tuple{AVCHROMA_LOC_CENTER, 0.5, 0.5},
                              std::tuple{AVCHROMA_LOC_TOPLEFT, 0.0, 0.0}};
  const auto [matrix, red, blue] = *rc::gen::elementOf(kMatrices);
  const auto [site, across, down] = *rc::gen::elementOf(kSites);
  const av::Picture picture(av_frame_alloc());
  picture->format = *rc::gen::elementOf(kFormats);
  picture->width = size.width;
  picture->height = size.height;
  picture->colorspace = matrix;
  picture->chroma_location = site;
  picture->color_range = one_in(2) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  av_frame_get_buffer(picture.get(), 0);
  const AVPixFmtDescriptor* layout =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture->format));
  for (int plane = 0; plane < 3; ++plane) {
    if (picture->buf[plane] != nullptr)
      std::fill_n(picture->buf[plane]->data, picture->buf[plane]->size, 0);
  }

  Sample sample;
  const Size factor{1 << layout->log2_chroma_w, 1 << layout->log2_chroma_h};
  const int depth = layout->comp[0].depth;
  sample.reference.yuv = {red,
                          blue,
                          depth,
                          picture->color_range == AVCOL_RANGE_JPEG,
                          {1.0 * factor.width, 1.0 * factor.height},
                          {across * (factor.width - 1), down * (factor.height - 1)}};
  std::mt19937 random(static_cast<unsigned>(whole(0, 1000000)));
  int channel = 0;
  for (Plane& plane : sample.reference.planes) {
    plane.size = channel == 0 ? size
                              : Size{divide_up(size.width, factor.width),
                                     divide_up(size.height, factor.height)};
    for (int y = 0; y < plane.size.height; ++y) {
      std::vector<std::uint16_t> codes(static_cast<std::size_t>(plane.size.width));
      for (std::uint16_t& code : codes)
        plane.values.push_back(code = static_cast<std::uint16_t>(random() % (1U << depth)));
      av_write_image_line(codes.data(), picture->data, picture->linesize, layout, 0, y, channel,
                          plane.size.width);
    }
    ++channel;
  }
  PictureConverter().store(*picture, sample.frame);
  return sample;
}

Geometry any_geometry() {
  return one_in(2) ? Geometry{} : Geometry{{one_in(2), one_in(2), one_in(2)}, real(0.5, 2)};
}

double any_blur() {
  return one_in(3) ? 0 : one_in(2) ? real(0, 3) : real(3, 21);
}

/// Each slider is set now and then, anywhere in the range that the parameter table allows.
void calibrate_at_random(Wall& wall, std::size_t screen) {
  const int rarity = whole(1, 6);
  for (const Parameter& parameter : parameters()) {
    if ((!parameter.is_calibration() && parameter.key != "transfer") || !one_in(rarity)) continue;
    const auto any = [&] { return real(parameter.range.min, parameter.range.max); };
    parameter.member.set(
        wall, screen,
        parameter.kind == Kind::kTriple ? Value(Numbers{any(), any(), any()}) : Value(any()));
  }
  if (one_in(8)) wall.screens[screen].transfer = Curve::kBt1886;
  wall.screens[screen].blur = any_blur();
}

/// Screens of any size, turn and place, in a unit that is not the pixel.
Wall any_loose_wall() {
  Wall wall{.fit = static_cast<Fit>(whole(0, 2)), .scaler = static_cast<Scaling>(whole(0, 1))};
  if (one_in(4)) wall.dimmer = real(0, 1);
  const bool has_sizes = one_in(2);
  for (int count = whole(1, 3); count > 0; --count) {
    Screen screen{.name = default_screen_name(wall.screens.size()),
                  .resolution = any_size(),
                  .rotation = 90 * whole(0, 3)};
    if (one_in(2)) screen.position = Pair{real(-50, 50), real(-50, 50)};
    if (has_sizes) screen.size = Pair{real(5, 80), real(5, 80)};
    screen.flip = static_cast<Flip>(whole(0, 2));
    screen.range = one_in(4) ? SignalRange::kLimited : SignalRange::kFull;
    wall.screens.push_back(screen);
  }
  return wall;
}

/// Overlapping, warped and cropped. Blurs stay small, since a corner pin has a horizon not far
/// away.
Wall any_projected_wall() {
  const Size size{whole(40, one_in(4) ? 600 : 90), whole(30, 50)};
  Wall wall = make_grid({whole(1, 2), whole(1, 2)}, size, -real(0, 20));
  wall.fit = static_cast<Fit>(whole(0, 2));
  wall.scaler = static_cast<Scaling>(whole(0, 1));
  wall.blend_curve = real(1, 4);
  if (one_in(3)) wall.dimmer = real(0, 1);
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    calibrate_at_random(wall, index);
    Screen& screen = wall.screens[index];
    screen.blur = one_in(2) ? 0 : real(0, 3);
    screen.rotation = 90 * whole(0, 3);
    screen.blend = !one_in(6);
    if (one_in(3)) screen.blend_gamma = {real(0.5, 2), 1, real(0.5, 2)};
    if (one_in(3)) std::ranges::generate(screen.crop, [] { return whole(0, 9); });
    if (!one_in(3)) std::ranges::generate(screen.corners, [] { return real(-4, 4); });
    if (one_in(5))
      screen.corners = {0.2 * size.width,  7,  -0.2 * size.width, 8,
                        -0.2 * size.width, -7, 0.2 * size.width,  -6};
    if (one_in(2)) continue;
    screen.mesh_points = {whole(2, 4), whole(2, 3)};
    std::generate_n(std::back_inserter(screen.mesh), 2 * screen.mesh_points.area(),
                    [] { return real(-0.8, 0.8); });
  }
  return wall;
}

/// A grid with bezels of whole pixels, and the size of content that meets it 1:1.
std::pair<Wall, Size> any_exact_wall() {
  const Size grid{whole(1, 2), whole(1, 2)};
  const Size screen = any_size();
  const int bezel = whole(0, 5);
  return {
      make_grid(grid, screen, bezel),
      {grid.width * (screen.width + bezel) - bezel, grid.height * (screen.height + bezel) - bezel}};
}

int difference_at_its_place(const Image& whole_picture, const Image& part, const Screen& screen) {
  const Pair position = screen.position.value_or(Pair{});
  return largest_difference(whole_picture, part, static_cast<int>(position[0]),
                            static_cast<int>(position[1]));
}

class Pixels : public ::testing::TestWithParam<BackendKind> {
 protected:
  void SetUp() override {
    if (GetParam() == BackendKind::kCuda) MULLION_REQUIRE_CUDA();
    backend_ = GetParam() == BackendKind::kCuda ? make_cuda_backend(TextureRoute::kNone)
                                                : make_cpu_backend();
  }

  void on_every_target(const std::function<void(const std::string&)>& visit) {
    if (GetParam() == BackendKind::kCuda) {
      visit("CUDA");
    } else {
      cpu::for_each_vector_target(visit);
    }
  }

  std::vector<Image> render(const Image& content, const Wall& wall) {
    return render_wall(*backend_, frame_of(content), wall);
  }

  /// Empty, or the first fault with the wall that shows it.
  std::string faults_in(const Sample& content, const Wall& wall) {
    std::vector<std::string> targets;
    std::vector<std::vector<Image>> outputs;
    on_every_target([&](const std::string& target) {
      targets.push_back(target);
      outputs.push_back(render_wall(*backend_, content.frame, wall));
    });
    for (std::size_t screen = 0; screen < wall.screens.size(); ++screen) {
      const Reference reference(content.reference, wall, screen);
      for (std::size_t target = 0; target < targets.size(); ++target) {
        const std::string fault = reference.check(outputs[target][screen]);
        if (fault.empty()) continue;
        return fmt::format("{}: {}; content {}x{} on\n{}", targets[target], fault,
                           content.reference.size().width, content.reference.size().height,
                           format_wall(wall));
      }
    }
    return {};
  }

  void holds_for_any_calibration(Wall wall, const Sample& content) {
    wall.dither = one_in(2);
    for (std::size_t screen = 0; screen < wall.screens.size(); ++screen)
      calibrate_at_random(wall, screen);
    if (const std::string fault = faults_in(content, wall); !fault.empty()) RC_FAIL(fault);
  }

 private:
  std::unique_ptr<Backend> backend_;
};

TEST_P(Pixels, NeutralScreensReturnTheirInputBitForBit) {
  EXPECT_TRUE(rc::check([this] {
    const std::pair<Wall, Size> exact = any_exact_wall();
    const Wall& wall = exact.first;
    const Image content = noise_image(exact.second, static_cast<unsigned>(whole(0, 1000)));
    on_every_target([&](const std::string&) {
      const std::vector<Image> outputs = render(content, wall);
      for (std::size_t index = 0; index < outputs.size(); ++index) {
        RC_ASSERT(difference_at_its_place(content, outputs[index], wall.screens[index]) == 0);
      }
    });
  }));
}

TEST_P(Pixels, AWallInMillimetresIsStillExact) {
  const Wall wall =
      with(make_grid({2, 1}, {1920, 8}), {"all.size=[1209.6, 5.04]", "2.position=[1209.6, 0]"});
  const Image content = noise_image({3840, 8}, 1);
  EXPECT_EQ(largest_difference(content, render(content, wall)[1], 1920, 0), 0);
}

TEST_P(Pixels, APanelTurnedClockwiseGetsItsPictureTurnedBack) {
  const Image content = noise_image({5, 37}, 2);
  const Image signal =
      std::move(render(content, with(make_grid({1, 1}, {37, 5}), {"1.rotation=90"}))[0]);
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 37; ++x) ASSERT_EQ(signal.row(y)[x], content.row(x)[4 - y]);
  }
}

TEST_P(Pixels, ExactWallsStayWithinOneCodeOfFloat64) {
  EXPECT_TRUE(rc::check([this] {
    const auto [wall, size] = any_exact_wall();
    holds_for_any_calibration(wall, any_content(size));
  }));
}

TEST_P(Pixels, ScaledAndTurnedWallsStayWithinOneCodeOfFloat64) {
  EXPECT_TRUE(rc::check([this] {
    const Wall wall = any_loose_wall();
    Sample content = any_content(any_size());
    content.reference.geometry = content.frame.geometry = any_geometry();
    holds_for_any_calibration(wall, content);
  }));
}

TEST_P(Pixels, VideoStaysWithinOneCodeOfFloat64) {
  EXPECT_TRUE(rc::check([this] {
    if (one_in(3)) {
      const auto [wall, size] = any_exact_wall();
      holds_for_any_calibration(wall, any_video(size));
      return;
    }
    Sample content = any_video(any_size());
    content.reference.geometry = content.frame.geometry = any_geometry();
    holds_for_any_calibration(any_loose_wall(), content);
  }));
}

TEST_P(Pixels, WarpedAndBlendedWallsStayWithinOneCodeOfFloat64) {
  EXPECT_TRUE(rc::check([this] {
    const Wall wall = any_projected_wall();
    const Sample content = one_in(3) ? any_video(any_size()) : any_content(any_size());
    if (const std::string fault = faults_in(content, wall); !fault.empty()) RC_FAIL(fault);
  }));
}

TEST_P(Pixels, ShrinkingDoesNotAlias) {
  for (const int step_down : {1, 0}) {  // a checkerboard, then stripes
    Image pattern({300, 300});
    for (int y = 0; y < 300; ++y) {
      for (int x = 0; x < 300; ++x)
        pattern.row(y)[x] = (x + step_down * y) % 2 == 0 ? rgba8(255, 255, 255) : kOpaque;
    }
    // Stripes are uneven at the content's own edge, so their screen shows only the middle.
    const Size screen{step_down == 1 ? 100 : 94, 100};
    const Image shrunk =
        std::move(render(pattern, with(make_grid({1, 1}, screen), {"wall.fit=cover"}))[0]);
    EXPECT_LE(largest_difference(shrunk, flat_image(screen, rgba8(188, 188, 188))), 3);
  }
}

TEST_P(Pixels, PositionsHoldAtTheLargestSize) {
  const Image content = noise_image({kMaxSide - 3, 2}, 3);
  for (const char* rotation : {"1.rotation=0", "1.rotation=180"}) {
    EXPECT_EQ(
        faults_in(content, with(make_grid({1, 1}, {kMaxSide, 3}), {"wall.fit=stretch", rotation})),
        "");
  }
}

TEST_P(Pixels, SixtyFourScreensShareNothing) {
  Wall wall = make_grid({8, 8}, {9, 7});
  for (std::size_t index = 0; index < wall.screens.size(); ++index) {
    wall.screens[index].brightness = 0.3 + 0.01 * static_cast<double>(index);
    wall.screens[index].blur = index % 2 == 0 ? 0 : 0.04 * static_cast<double>(index);
  }
  EXPECT_EQ(faults_in(noise_image({72, 56}, 4), wall), "");
}

TEST_P(Pixels, ABlurredWallIsTheBlurredPictureCutUp) {
  EXPECT_TRUE(rc::check([this] {
    const auto [sharp, size] = any_exact_wall();
    // Dither follows a screen's own pixels, so it is off.
    const std::vector<std::string> blurred{"wall.dither=false",
                                           fmt::format("all.blur={}", real(0.3, 21))};
    const Wall wall = with(sharp, blurred);
    const Wall single = with(make_grid({1, 1}, size), blurred);
    const Image content = any_content(size);
    // Tensor cores add in an order that depends on the pixel's place, which can flip a rounding.
    const int tolerance = GetParam() == BackendKind::kCuda ? 1 : 0;
    on_every_target([&](const std::string&) {
      const std::vector<Image> whole_picture = render(content, single);
      const std::vector<Image> parts = render(content, wall);
      for (std::size_t index = 0; index < parts.size(); ++index) {
        RC_ASSERT(difference_at_its_place(whole_picture[0], parts[index], wall.screens[index]) <=
                  tolerance);
      }
    });
  }));
}

TEST_P(Pixels, DitherKeepsTheAverageAndLeavesBlackAndWhiteAlone) {
  const auto greens = [this](Rgba8 colour, const char* setting) {
    const std::vector<Image> outputs =
        render(flat_image({64, 64}, colour), with(make_grid({1, 1}, {64, 64}), {setting}));
    std::vector<int> codes;
    for (const Rgba8 pixel : outputs[0].pixels()) codes.push_back(channel_of(pixel, 1));
    return codes;
  };
  on_every_target([&](const std::string&) {
    const std::vector<int> half = greens(rgba8(255, 255, 255), "1.brightness=0.5");
    EXPECT_NEAR(std::reduce(half.begin(), half.end()) / 4096.0, 187.516, 0.02);  // sRGB of 0.5
    EXPECT_THAT(greens(rgba8(255, 255, 255), "1.blur=3"), ::testing::Each(255));
    EXPECT_THAT(greens(rgba8(255, 255, 255), "1.brightness=2"), ::testing::Each(255));
    EXPECT_THAT(greens(kOpaque, "1.transfer=2.8"), ::testing::Each(0));
  });
}

TEST_P(Pixels, APhotographStaysWithinOneCode) {
  MULLION_REQUIRE_CORPUS();
  const Wall wall = with(make_grid({2, 2}, {333, 217}, 7),
                         {"1.blur=2.5", "2.sharpen=1.5", "3.contrast=1.3", "3.saturation=1.4",
                          "4.temperature=4200", "4.transfer=2.2"});
  EXPECT_EQ(faults_in(read_image(corpus() / "images/photos/coffee.png"), wall), "");
}

INSTANTIATE_TEST_SUITE_P(On, Pixels, ::testing::Values(BackendKind::kCpu, BackendKind::kCuda),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Reference, RefusesAPictureThatIsTwoCodesOff) {
  const Image content = flat_image({4, 4}, rgba8(100, 100, 100));
  const Wall wall = make_grid({1, 1}, {4, 4});
  const Reference reference(content, wall, 0);
  EXPECT_EQ(reference.check(content), "");
  EXPECT_THAT(reference.check(flat_image({4, 4}, rgba8(100, 102, 100))),
              HasSubstr("channel 1 is 102"));
}

}  // namespace
}  // namespace mullion::test
