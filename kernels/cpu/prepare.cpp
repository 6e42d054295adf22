#include "kernels/cpu/prepare.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/prepare.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/samplers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mullion::cpu::HWY_NAMESPACE {

void store_halves_on_target(const float* light, int count, std::byte* row) {
  const hn::Rebind<hwy::float16_t, RealTag> halves;
  for (int x = 0; x < count; x += kLanes) {
    hn::StoreU(hn::DemoteTo(halves, load(light + x)), halves,
               reinterpret_cast<hwy::float16_t*>(row) + x);
  }
}

/// Adds `light` times `weight` to `sum`.
HWY_INLINE void accumulate(const LightRow& light, float weight, int count, const LightRow& sum) {
  for (int channel = 0; channel < 3; ++channel) {
    const float* from = light.plane(channel);
    float* to = sum.plane(channel);
    for (int x = 0; x < count; x += kLanes)
      store(mul_add(load(from + x), splat(weight), load(to + x)), to + x);
  }
}

/// Makes rows `top` to `bottom` at the content's full width. Each content row is decoded once, and
/// added to the few rows that it belongs to.
void shrink_down(const ContentView& content, const ShrinkTaps& down, int top, int bottom,
                 const LightRow& band) {
  Scratch& scratch = scratch_of_this_thread();
  const LightRow sampled = light_row(scratch.sampled[0]);
  const ScreenConstants unmoved;
  const auto first_of = [&down](int y) { return down.first[static_cast<std::size_t>(y)]; };
  for (int left = 0; left < content.shape.size.width; left += kTileWidth) {
    const int count = round_up(std::min(kTileWidth, content.shape.size.width - left), kLanes);
    RowSampler sampler(content, unmoved, scratch, left, count);
    for (int row = first_of(top); row < first_of(bottom - 1) + down.count; ++row) {
      sampler.sample(row, sampled);
      for (int y = top; y < bottom; ++y) {
        const int tap = row - first_of(y);
        if (tap < 0 || tap >= down.count) continue;
        accumulate(sampled, down.weights.begin()[y * down.count + tap], count,
                   {band.plane(3 * (y - top)) + left, band.stride});
      }
    }
  }
}

/// In place. Taps are at no fixed offsets, so the vector runs across a pixel's channels instead.
void shrink_across(const ShrinkTaps& across, int from, const LightRow& row, float* interleaved) {
  using Pixel = float __attribute__((vector_size(16)));
  for (int x = 0; x < from; x += kLanes) {
    const Light light = row.at(x);
    hn::StoreInterleaved4(light.r, light.g, light.b, splat(0), RealTag{},
                          interleaved + std::ptrdiff_t{4} * x);
  }
  const float* weight = across.weights.data();
  const int count = across.count;
  float* out = row.red;
  for (const int first : across.first) {
    const Pixel* pixels = reinterpret_cast<const Pixel*>(interleaved) + first;
    Pixel sum{};
    for (int tap = 0; tap < count; ++tap) sum += pixels[tap] * *weight++;
    for (int channel = 0; channel < 3; ++channel) out[channel * row.stride] = sum[channel];
    ++out;
  }
}

void read_planes(const ContentView& content, float* planes) {
  const ScreenConstants unmoved;
  Scratch& scratch = scratch_of_this_thread();
  const LightRow row = light_row(scratch.sampled[0]);
  const auto [width, height] = content.shape.size;
  for (int left = 0; left < width; left += kTileWidth) {
    const int count = std::min(kTileWidth, width - left);
    RowSampler sampler(content, unmoved, scratch, left, round_up(count, kLanes));
    for (int y = 0; y < height; ++y) {
      sampler.sample(y, row);
      for (int channel = 0; channel < 3; ++channel)
        std::copy_n(row.plane(channel), count,
                    planes + Size{width, channel * height + y}.area() + left);
    }
  }
}

void prepare_band(const ContentView& content, const ShrinkTaps& across, const ShrinkTaps& down,
                  int top, int bottom, ContentBuffer& result) {
  thread_local std::vector<float> memory;
  const int from = content.shape.size.width;
  const int width = result.view().shape.size.width;
  const int stride = round_up(from, kGroupWidth) + 16;
  memory.assign(Size{stride, 3 * (bottom - top) + 4}.area(), 0);
  const LightRow band{memory.data(), stride};
  shrink_down(content, down, top, bottom, band);
  for (int y = top; y < bottom; ++y) {
    const LightRow row{band.plane(3 * (y - top)), stride};
    if (width != from) shrink_across(across, from, row, band.plane(3 * (bottom - top)));
    for (int channel = 0; channel < 3; ++channel)
      store_halves_on_target(row.plane(channel), width, result.row(channel, y));
  }
}

}  // namespace mullion::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mullion::cpu {

HWY_EXPORT(store_halves_on_target);
HWY_EXPORT(prepare_band);
HWY_EXPORT(read_planes);

std::vector<float> to_light_planes(const ContentView& content, Size size) {
  std::vector<float> planes(3 * size.area());
  Preparer preparer;
  HWY_DYNAMIC_DISPATCH(read_planes)(
      content.needs_prepare(size) ? preparer.prepare(content, size) : content, planes.data());
  return planes;
}

void store_halves(const float* light, int count, std::byte* row) {
  HWY_DYNAMIC_DISPATCH(store_halves_on_target)(light, count, row);
}

const ContentView& Preparer::prepare(const ContentView& content, Size size) {
  if (std::exchange(from_, content.shape.size) != content.shape.size ||
      result_.view().shape.size != size) {
    across_ = {from_.width, size.width};
    down_ = {from_.height, size.height};
  }
  result_.reshape({.format = Format::kLinear, .size = size}, std::pmr::get_default_resource());
  // Taller bands decode fewer rows twice, and shorter ones stay in cache.
  const int band_rows = down_.count == 1 ? 4 : 16;
  tbb::parallel_for(0, divide_up(size.height, band_rows), [&](int band) {
    const int top = band * band_rows;
    HWY_DYNAMIC_DISPATCH(prepare_band)(content, across_, down_, top,
                                       std::min(top + band_rows, size.height), result_);
  });
  return result_.view();
}

}  // namespace mullion::cpu
#endif
