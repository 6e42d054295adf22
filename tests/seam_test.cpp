// Adds up the light of simulated projectors on the wall.
#include <algorithm>
#include <cmath>

#include "media/stills/image_file.h"
#include "tests/support/displays.h"
#include "tests/support/reference_projection.h"

namespace mullion::test {
namespace {

double emitted(double code, const Transfer& transfer) {
  const double v = code / 255;
  if (const auto* gamma = std::get_if<double>(&transfer)) return std::pow(v, *gamma);
  if (std::get<Curve>(transfer) == Curve::kBt1886) return std::pow(v, 2.4);
  return srgb_light(v);
}

/// The light of one screen's pixel.
using Emit = std::function<double(std::size_t screen, Rgba8 pixel)>;

/// The light on a wall whose unit is the projectors' pixel, where they hang upright. By default it
/// is the green that `transfer` and `black_level` describe.
class SimulatedWall {
 public:
  SimulatedWall(Backend& backend, const Wall& wall, unsigned code, Emit emit = nullptr)
      : emit_(std::move(emit)),
        wall_(with(wall, {"wall.fit=stretch"})),
        signals_(
            render_wall(backend, frame_of(flat_image({1, 1}, rgba8(code, code, code))), wall_)),
        boxes_(hang(wall_)) {
    for (std::size_t index = 0; index < boxes_.size(); ++index) optics_.emplace_back(wall_, index);
  }

  [[nodiscard]] double light_at(double x, double y) const {
    double light = 0;
    for (std::size_t index = 0; index < boxes_.size(); ++index) {
      const auto [column, row] =
          optics_[index].to_raster({x - boxes_[index].x, y - boxes_[index].y});
      const Image& signal = signals_[index];
      if (column < 0 || row < 0 || column >= signal.size().width || row >= signal.size().height)
        continue;
      const Screen& screen = wall_.screens[index];
      // A lens blends neighbouring pixels.
      const auto pixel = [this, index, &signal, &screen, at_x = column, at_y = row](double right,
                                                                                    double down) {
        const auto within = [](double at, int count) {
          return static_cast<int>(std::clamp(std::floor(at), 0.0, count - 1.0));
        };
        const Rgba8* line = signal.row(within(at_y + down, signal.size().height));
        const Rgba8 codes = line[within(at_x + right, signal.size().width)];
        if (emit_) return emit_(index, codes);
        return std::lerp(screen.black_level[1], 1.0,
                         emitted(channel_of(codes, 1), screen.transfer));
      };
      const double across = column + 0.5 - std::floor(column + 0.5);
      const double down = row + 0.5 - std::floor(row + 0.5);
      light += std::lerp(std::lerp(pixel(-0.5, -0.5), pixel(0.5, -0.5), across),
                         std::lerp(pixel(-0.5, 0.5), pixel(0.5, 0.5), across), down);
    }
    return light;
  }

  [[nodiscard]] double mean_at(int left, int top, int side) const {
    double sum = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) sum += light_at(left + x + 0.5, top + y + 0.5);
    }
    return sum / side / side;
  }

  /// The least and the most, of means over squares of `side`, away from the wall's own edge.
  [[nodiscard]] Pair extremes(int side) const {
    const Box& last = boxes_.back();
    Pair range{1e9, 0};
    for (int top = 2; top + side + 2 <= last.y + last.height; top += side) {
      for (int left = 2; left + side + 2 <= last.x + last.width; left += side) {
        const double mean = mean_at(left, top, side);
        range = {std::min(range[0], mean), std::max(range[1], mean)};
      }
    }
    return range;
  }

 private:
  Emit emit_;
  Wall wall_;
  std::vector<Image> signals_;
  std::vector<Box> boxes_;
  std::vector<ReferenceProjection> optics_;
};

class Seams : public OnEachBackend {
 protected:
  static Wall projectors(Size grid) { return make_grid(grid, {320, 200}, -64); }

  static Wall warped(const Wall& wall) {
    return with(wall, {"all.corners=[14, 9, -8, 5, -16, -12, 6, -7]",
                       "2.corners=[5.5, 20, -21, 8, -9, -6, 12, -15.25]", "1.mesh_points=[3, 2]",
                       "1.mesh=[0, 0, 3, 6, -2, 0, 0, 0, -4, -5, 0, 0]"});
  }
};

TEST_P(Seams, LightSumsToOneWhereTwoOrFourProjectorsMeet) {
  for (const Wall& hung :
       {projectors({3, 1}), projectors({2, 2}), warped(projectors({2, 2})),
        with(projectors({2, 1}), {"1.corners=[0, 0, 24, 0, 24, 0, 0, 0]"}),  // off its raster
        with(projectors({2, 1}), {"1.crop=[0, 0, 24, 0]", "wall.blend_curve=1"})}) {
    for (const char* transfer :
         {"all.transfer=srgb", "all.transfer=bt1886", "2.transfer=1.8", "all.transfer=2.6"}) {
      const Wall wall = with(hung, {transfer});
      EXPECT_THAT(SimulatedWall(*backend, wall, 255).extremes(1),
                  ::testing::Each(::testing::DoubleNear(1, 0.015)))
          << transfer;
      for (const unsigned code : {128U, 32U}) {
        const double light = emitted(code, Curve::kSrgb);
        EXPECT_THAT(SimulatedWall(*backend, wall, code).extremes(16),
                    ::testing::Each(::testing::DoubleNear(light, 0.015 * light)))
            << transfer;
      }
    }
  }
}

TEST_P(Seams, AScreenCanOptOut) {
  const SimulatedWall stacked(*backend, with(projectors({2, 1}), {"2.blend=false"}), 255);
  EXPECT_EQ(stacked.light_at(290, 100), 2);
}

TEST_P(Seams, BlackIsRaisedOnlyOutsideTheOverlapsOfWholeRasters) {
  const Wall wall = with(warped(projectors({3, 1})), {"all.black_level=0.01", "wall.dither=false"});
  const SimulatedWall dark(*backend, wall, 0);
  // The first two pictures overlap from 256 to 320, and their rasters spill beyond that.
  for (const double x : {20.0, 200.0, 253.0, 290.0, 324.0, 400.0, 540.0, 800.0})
    EXPECT_NEAR(dark.light_at(x, 100), 0.02, 0.0004) << x;
  const std::vector<Image> signals =
      render_wall(*backend, frame_of(flat_image({1, 1}, kOpaque)), wall);
  EXPECT_EQ(signals[0].row(100)[317], kOpaque);  // outside its picture, but inside both rasters
  EXPECT_EQ(signals[1].row(100)[2], kOpaque);
  EXPECT_THAT(SimulatedWall(*backend, wall, 255).extremes(1),
              ::testing::Each(::testing::DoubleNear(1, 0.012)));
}

TEST_P(Seams, MismatchedProjectorsAreOneOnceMatched) {
  const ScratchFolder folder;
  const std::array displays = mismatched_displays();
  // Matched before they are pinned, since an installer may touch up the corners afterwards.
  const Wall wall = with(matched(with_readings(projectors({3, 1}), displays, folder)),
                         {"all.corners=[14, 9, -8, 5, -16, -12, 6, -7]",
                          "2.corners=[5.5, 20, -21, 8, -9, -6, 12, -15.25]"});
  const Triple white = xyz_of(kD65, wall.matched_white[2]);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Emit emit = [&](std::size_t screen, Rgba8 pixel) {
      return displays.at(screen).xyz(pixel)[axis] / white[axis];
    };
    EXPECT_THAT(SimulatedWall(*backend, wall, 255, emit).extremes(1),
                ::testing::Each(::testing::DoubleNear(1, 0.015)));
    for (const unsigned code : {128U, 32U}) {
      const auto [least, most] = SimulatedWall(*backend, wall, code, emit).extremes(16);
      EXPECT_LT(most / least, 1.03) << code;
      EXPECT_NEAR(least, 0.006 + emitted(code, Curve::kSrgb), 0.003) << code;
    }
    // The two highest blacks that overlap, and no more.
    const double black = (displays[0].black[axis] + displays[1].black[axis]) / white[axis];
    const SimulatedWall dark(*backend, wall, 0, emit);
    for (const int left : {20, 200, 280, 400, 540, 800})
      EXPECT_NEAR(dark.mean_at(left, 100, 16), black, 2e-4) << left;
  }
}

TEST_P(Seams, ADragLeavesTheSameUpliftAsAFreshBake) {
  const Wall wall = with(warped(projectors({4, 1})), {"all.black_level=0.01"});
  const Wall dragged = with(wall, {"4.corners=[30, 9, -8, 5, -16, -12, 6, -7]"});
  const BakedWall before(wall);
  const BakedWall after(dragged, {}, &before);
  const BakedWall fresh(dragged);
  const auto uplift_of = [](const BakedWall& baked, std::size_t screen) {
    RenderPlan plan;
    baked.place({1, 1}, {}, plan);
    return std::span(plan.screens[screen].tables.uplift, std::size_t{3} * 320 * 200);
  };
  EXPECT_EQ(uplift_of(after, 0).data(), uplift_of(before, 0).data());
  EXPECT_FALSE(std::ranges::equal(uplift_of(after, 2), uplift_of(before, 2)));
  for (std::size_t screen = 0; screen < 4; ++screen)
    EXPECT_TRUE(std::ranges::equal(uplift_of(after, screen), uplift_of(fresh, screen)));
}

TEST_P(Seams, WhiteInAMaskIsFullLight) {
  const ScratchFolder folder;
  Image mask = flat_image({64, 40}, rgba8(255, 255, 255));
  for (int y = 20; y < 40; ++y) std::fill_n(mask.row(y), 32, rgba8(0, 188, 255));
  write_png(folder / "mask.png", mask);
  const Wall wall = with(make_grid({1, 1}, {320, 200}),
                         {"1.mask=" + (folder / "mask.png").string(), "wall.dither=false"});
  const Image signal = std::move(
      render_wall(*backend, frame_of(flat_image({320, 200}, rgba8(255, 255, 100))), wall)[0]);
  EXPECT_EQ(signal.row(90)[10], rgba8(255, 255, 100));
  EXPECT_EQ(signal.row(110)[150], rgba8(0, 188, 100));
  EXPECT_EQ(signal.row(199)[319], rgba8(255, 255, 100));
  EXPECT_THAT(error_from([&] { const BakedWall baked(with(wall, {"1.mask=/absent.png"})); }),
              HasSubstr("the mask of screen 1, /absent.png: No such file"));
}

TEST_P(Seams, SignalsTakeTheirRangeAndDepth) {
  const auto signal = [this](const char* range, bool has_10_bits, Rgba8 colour,
                             ScreenSet muted = {}) {
    const Wall wall = with(make_grid({1, 1}, {4, 4}), {range, "wall.dither=false"});
    return *render_wall(*backend, frame_of(flat_image({4, 4}, colour)), wall,
                        {.muted = muted, .has_10_bits = has_10_bits})[0]
                .row(0);
  };
  const auto packed = [](unsigned red, unsigned green, unsigned blue) {
    return red | green << 10U | blue << 20U;
  };
  EXPECT_EQ(signal("1.range=limited", false, rgba8(0, 128, 255)), rgba8(16, 126, 235));
  EXPECT_EQ(signal("1.range=limited", false, rgba8(9, 128, 255), 1), rgba8(16, 16, 16));
  EXPECT_EQ(signal("1.range=full", true, rgba8(0, 100, 255)), packed(0, 401, 1023));
  EXPECT_EQ(signal("1.range=limited", true, rgba8(0, 128, 255)), packed(64, 504, 940));
}

MULLION_ON_EACH_BACKEND(Seams);

}  // namespace
}  // namespace mullion::test
