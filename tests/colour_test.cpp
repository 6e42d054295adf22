#include <algorithm>

#include "colour/white_point.h"
#include "tests/support/helpers.h"

namespace mullion::test {
namespace {

/// The chromaticity of white after these gains, by sRGB's published matrix.
Pair chromaticity_of(const Triple& rgb) {
  const double x = 0.4124 * rgb[0] + 0.3576 * rgb[1] + 0.1805 * rgb[2];
  const double y = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
  const double z = 0.0193 * rgb[0] + 0.1192 * rgb[1] + 0.9505 * rgb[2];
  return {x / (x + y + z), y / (x + y + z)};
}

TEST(WhiteBalance, IsExactlyNothingAt6500) {
  EXPECT_EQ(white_balance(6500, 0), (Triple{1, 1, 1}));
}

TEST(WhiteBalance, FollowsDaylight) {
  using ::testing::DoubleNear;
  using ::testing::Pointwise;
  EXPECT_THAT(chromaticity_of(white_balance(5003, 0)),
              Pointwise(DoubleNear(0.001), Pair{0.3457, 0.3586}));
  EXPECT_THAT(chromaticity_of(white_balance(9300, 0)),
              Pointwise(DoubleNear(0.001), Pair{0.2831, 0.2971}));
}

TEST(WhiteBalance, NeverJumpsClipsOrTurnsBack) {
  Triple before = white_balance(2490, 0);
  for (int kelvin = 2500; kelvin <= 12000; kelvin += 10) {
    const Triple gains = white_balance(kelvin, 0);
    ASSERT_EQ(std::ranges::max(gains), 1);
    ASSERT_GT(std::ranges::min(gains), 0);
    ASSERT_GT(gains[2] / gains[0], before[2] / before[0]);
    ASSERT_THAT(gains, ::testing::Pointwise(::testing::DoubleNear(0.004), before));
    before = gains;
  }
}

TEST(WhiteBalance, TintTradesGreenAgainstMagentaByHalfAStop) {
  using ::testing::DoubleNear;
  EXPECT_THAT(white_balance(6500, 1), ::testing::Pointwise(DoubleNear(1e-4), Triple{1, 0.7071, 1}));
  EXPECT_THAT(white_balance(6500, -1),
              ::testing::Pointwise(DoubleNear(1e-4), Triple{0.7071, 1, 0.7071}));
}

}  // namespace
}  // namespace mullion::test
