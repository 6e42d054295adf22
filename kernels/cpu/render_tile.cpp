#include "kernels/cpu/render_tile.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/cpu/cpu_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/render_tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/blur-inl.h"
#include "kernels/cpu/samplers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

/// A blurred row, or with sharpening the sampled row pushed away from it.
struct FilteredRow {
  Filter filter;
  LightRow blurred;
  LightRow padded_centre;

  [[nodiscard]] HWY_INLINE Light at(int column) const {
    if (filter.sharpen == 0) return blurred.at(column);
    return unsharp_mask(filter, padded_centre.at(column + filter.radius), blurred.at(column));
  }
};

/// `pixels_from(x)` gives the vector that starts at that column of the screen.
template <typename Pixels>
HWY_INLINE void write_row(const Tile& tile, int y, const Pixels& pixels_from) {
  Rgba8* out = tile.output->row(y);
  const Rgba8* next_out = tile.output->row(std::min(y + 2, tile.screen->size.height - 1));
  for (int x = tile.area.left, end = tile.area.right; x < end; x += kLanes) {
    __builtin_prefetch(next_out + x, 1);
    const Word pixels = pixels_from(x);
    if (HWY_LIKELY(x + kLanes <= end)) {
      hn::StoreU(pixels, WordTag{}, out + x);
    } else {
      std::array<Rgba8, kLanes> tail{};
      hn::StoreU(pixels, WordTag{}, tail.data());
      std::copy_n(tail.data(), end - x, out + x);
    }
  }
}

template <Steps Compiled, typename Row>
HWY_FLATTEN void finish_row_with(const Tile& tile, const Row row, int y) {
  const ScreenConstants screen = *tile.screen;  // a copy cannot alias the stores
  write_row(tile, y, [&, left = tile.area.left](int x) HWY_ATTR {
    return finish_pixel<Compiled>(screen, screen.trim, row.at(x - left), count_from(x),
                                  splat_word(static_cast<std::uint32_t>(y)),
                                  {x, y, x + kLanes, y + 1});
  });
}

template <typename Row>
HWY_INLINE void finish_row(const Tile& tile, const Row& row, int y) {
  switch (tile.screen->steps()) {
    case Steps::kPlain: finish_row_with<Steps::kPlain>(tile, row, y); break;
    case Steps::kFull: finish_row_with<Steps::kFull>(tile, row, y); break;
    case Steps::kTabled: finish_row_with<Steps::kTabled>(tile, row, y); break;
  }
}

/// Whether each channel of the output depends on the same channel of one texel, and nothing else.
bool is_separable(const Tile& tile) {
  const ScreenConstants& screen = *tile.screen;
  const auto [width, height] = tile.content->shape.size;
  const auto left = static_cast<int>(screen.placement.x.offset);
  const auto top = static_cast<int>(screen.placement.y.offset);
  const PixelRect in_vectors{tile.area.left, tile.area.top,
                             tile.area.left + round_up(tile.area.width(), kLanes),
                             tile.area.bottom};
  return tile.content->shape.format == Format::kRgba8 && screen.placement.scaler == Scaler::kNone &&
         screen.steps() < Steps::kTabled && !screen.trim.saturates &&
         screen.clear.contains(tile.area) &&
         PixelRect{-left, -top, width - left, height - top}.contains(in_vectors);
}

/// Then the formulas need to run only once for each code.
void render_separable(const Tile& tile, Scratch& scratch) {
  const ScreenConstants screen = *tile.screen;
  const LightRow codes = light_row(scratch.sampled[0]);
  for (int code = 0; code < 256; code += kLanes) {
    const Real light = decode_code(count_from(code));
    codes.set(code,
              finish_fully<false>(screen, apply_trim<true>(screen.trim, {light, light, light}),
                                  {light, light}, true, splat(screen.encoding.black)));
  }
  const int pitch = tile.content->pitches[0];
  const Word byte = splat_word(0xffU);
  for (int y = tile.area.top; y < tile.area.bottom; ++y) {
    const std::byte* row = tile.content->planes[0] +
                           std::ptrdiff_t{y + static_cast<int>(screen.placement.y.offset)} * pitch;
    const Rgba8* texels =
        reinterpret_cast<const Rgba8*>(row) + static_cast<int>(screen.placement.x.offset);
    write_row(tile, y, [&](int x) HWY_ATTR {
      __builtin_prefetch(reinterpret_cast<const std::byte*>(texels + x) +
                         2 * std::ptrdiff_t{pitch});
      const Word words = hn::LoadU(WordTag{}, texels + x);
      const Real bias =
          rounding_bias(screen.encoding, count_from(x), splat_word(static_cast<std::uint32_t>(y)));
      return pack(screen.encoding, {gather(codes.plane(0), words & byte) + bias,
                                    gather(codes.plane(1), shift_right<8>(words) & byte) + bias,
                                    gather(codes.plane(2), shift_right<16>(words) & byte) + bias});
    });
  }
}

void render_unfiltered(const Tile& tile, Scratch& scratch) {
  RowSampler sampler(*tile.content, *tile.screen, scratch, tile.area.left,
                     round_up(tile.area.width(), kLanes));
  const LightRow row = light_row(scratch.sampled[0]);
  for (int y = tile.area.top; y < tile.area.bottom; ++y) {
    sampler.sample(y, row);
    finish_row(tile, row, y);
  }
}

void render_filtered(const Tile& tile, Scratch& scratch) {
  const Filter& filter = tile.screen->filter;
  const int width = round_up(tile.area.width(), kGroupWidth);
  RowSampler sampler(*tile.content, *tile.screen, scratch, tile.area.left - filter.radius,
                     round_up(width + 2 * filter.radius, kLanes));
  SlidingBlur blur(filter, scratch, width);
  // Only sharpening looks back at sampled rows, and its radius is small enough to keep them.
  const std::size_t kept_rows = filter.sharpen == 0 ? 1 : scratch.sampled.size();
  const auto sampled_slot = [kept_rows](int y) { return static_cast<std::size_t>(y) % kept_rows; };

  int next_sampled = tile.area.top - filter.radius;
  for (int top = tile.area.top; top < tile.area.bottom; top += blur.rows_per_pass()) {
    for (; next_sampled < top + blur.rows_per_pass() + filter.radius; ++next_sampled) {
      const LightRow padded = light_row(scratch.sampled[sampled_slot(next_sampled)]);
      sampler.sample(next_sampled, padded);
      blur.push(padded);
    }
    blur.blur_down();
    for (int y = top; y < std::min(top + blur.rows_per_pass(), tile.area.bottom); ++y) {
      const FilteredRow row{filter, light_row(scratch.blurred[static_cast<std::size_t>(y - top)]),
                            light_row(scratch.sampled[sampled_slot(y)])};
      finish_row(tile, row, y);
    }
  }
}

void render_on_target(const Tile& tile, Scratch& scratch) {
  if (tile.screen->filter.radius > 0) {
    render_filtered(tile, scratch);
  } else if (is_separable(tile)) {
    render_separable(tile, scratch);
  } else {
    render_unfiltered(tile, scratch);
  }
}

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mullion::cpu {

HWY_EXPORT(render_on_target);

void render_tile(const Tile& tile, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(render_on_target)(tile, scratch);
}

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

void for_each_vector_target(const std::function<void(const std::string& name)>& visit) {
  struct Restore {
    Restore() = default;
    Restore(const Restore&) = delete;
    Restore& operator=(const Restore&) = delete;
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    visit(hwy::TargetName(target));
  }
}

}  // namespace mullion::cpu
#endif
