// Steps 1 and 2 on the GPU.
//
// A sampler gives a thread four pixels of a row. One that kLoadsAhead does so by fetch(), and much
// later decode(). For the others, the whole block calls stage() for a patch, and then sample().
// Light is multiplied by a `scale`, which the decode table has in it already.
#pragma once

#include "kernels/cuda/texels.cuh"

namespace mullion::cuda {

struct SamplerInputs {
  const ContentView& content;
  const ScreenConstants& screen;
  DecodeTable table;
  float scale;
  void* memory;  // shared, of the sampler's kSharedBytes

  /// From the interpolated planes.
  template <bool Wide = false, typename Chroma>
  __device__ Light to_light(const Light& first, Chroma sample_chroma) const {
    if (content.shape.format == Format::kRgba8) return first;
    Light light = first;
    if (content.shape.is_yuv()) {
      const Light chroma = sample_chroma();
      light = decode_video<Wide>(content.colour, first.r, chroma.r, chroma.g);
    }
    return scaled(light, splat(scale));
  }
};

/// For RGBA that is only shifted by whole pixels.
class DirectSampler {
 public:
  using Quad = uint4;
  static constexpr bool kLoadsAhead = true;
  static constexpr int kSharedBytes = 0;
  static constexpr int kBlockThreads = kThreads;

  static bool serves(const ScreenConstants& screen, Format source) {
    return source == Format::kRgba8 && screen.placement.scaler == Scaler::kNone;
  }

  __device__ explicit DirectSampler(const SamplerInputs& inputs)
      : content_(inputs.content),
        table_(inputs.table),
        left_(static_cast<int>(inputs.screen.placement.x.offset)),
        top_(static_cast<int>(inputs.screen.placement.y.offset)) {}

  /// Whether these columns can be fetched `InOneLoad`.
  __device__ bool is_aligned_inside(int x, int count) const {
    return left_ % 4 == 0 && x + left_ >= 0 && x + left_ + count <= content_.shape.size.width;
  }

  template <bool InOneLoad>
  __device__ Quad fetch(int x, int y) const {
    const auto [width, height] = content_.shape.size;
    const unsigned row = min(max(y + top_, 0), height - 1) * content_.pitches[0];
    if constexpr (InOneLoad)
      return __ldg(reinterpret_cast<const uint4*>(content_.planes[0] + (row + 4 * (x + left_))));
    // Hides `x` from the optimiser, which would keep this rare path's addresses in registers for
    // the whole of a blur's loop.
    asm volatile("" : "+r"(x));
    const Word texels = load<Rgba8>(
        advanced(splat_address(content_.planes[0] + row), shifted(count_from(x), left_, width), 4),
        0);
    return {texels.lane[0], texels.lane[1], texels.lane[2], texels.lane[3]};
  }

  __device__ Light decode(const Quad& quad) const {
    return table_({quad.x, quad.y, quad.z, quad.w});
  }

 private:
  const ContentView& content_;
  DecodeTable table_;
  int left_;
  int top_;
};

/// For anything but a warp. It interpolates along each of the content's lines once, into shared
/// memory, and then across them.
template <int Width, int Rows, int Threads>
class LineSampler {
 public:
  // Content is never shrunk here, so that many lines suffice. Padding spreads them over the banks.
  using Lines = float[Rows + 4][3][Width + 4];
  static constexpr bool kLoadsAhead = false;
  static constexpr int kSharedBytes = sizeof(Lines);
  static constexpr int kBlockThreads = Threads;

  static bool serves(const ScreenConstants& screen, Format /*source*/) {
    return !screen.placement.warps;
  }

  __device__ explicit LineSampler(const SamplerInputs& inputs)
      : inputs_(inputs), lines_(*static_cast<Lines*>(inputs.memory)) {}

  /// The decode table must be ready, and no thread still reading the patch before.
  __device__ void stage(int left, int top) {
    left_ = left;
    with_scaler([&](auto kind) {
      with_first_plane(inputs_.content, inputs_.table,
                       [&](auto read) { stage_plane<decltype(kind)::value, 0>(read, top); });
    });
    if (inputs_.content.shape.is_yuv())
      with_chroma(inputs_.content,
                  [&](auto read) { stage_plane<Scaler::kBilinear, 1>(read, top); });
    __syncthreads();
  }

  __device__ Light sample(int x, int y) const {
    const Light first = with_scaler([&](auto kind) {
      constexpr Scaler kKind = decltype(kind)::value;
      return inputs_.content.shape.is_yuv() ? across<kKind, 0, 1>(x, y) : across<kKind, 0, 3>(x, y);
    });
    return inputs_.to_light(first, [&] { return across<Scaler::kBilinear, 1, 2>(x, y); });
  }

 private:
  static constexpr int kColumnThreads = Width / kLanes;
  static constexpr int kLineThreads = Threads / kColumnThreads;

  template <typename Visit>
  __device__ auto with_scaler(Visit visit) const {
    const Scaler scaler = inputs_.screen.placement.scaler;
    if (scaler == Scaler::kNone) return visit(std::integral_constant<Scaler, Scaler::kNone>());
    if (scaler == Scaler::kBilinear)
      return visit(std::integral_constant<Scaler, Scaler::kBilinear>());
    return visit(std::integral_constant<Scaler, Scaler::kBicubic>());
  }

  template <Scaler Kind, int Plane, typename Read>
  __device__ void stage_plane(Read read, int top) {
    const Placement& placement = inputs_.screen.placement;
    const Lattice lattice = lattice_for(inputs_.content, Plane, placement);
    const Word ends =
        place(lattice.across, to_real(count_from(top, Rows - 1)), lattice.line_count).index;
    first_line_[Plane] = min(ends.lane[0], ends.lane[1]);
    const int count = max(ends.lane[0], ends.lane[1]) - first_line_[Plane] + kTaps<Kind>;

    // Neighbouring threads read neighbouring memory, whichever way the lines run.
    const int thread = static_cast<int>(threadIdx.x);
    if (thread >= kColumnThreads * kLineThreads) return;
    const int column = placement.transposed ? thread / kLineThreads : thread % kColumnThreads;
    const int first_slot = placement.transposed ? thread % kLineThreads : thread / kColumnThreads;
    const Place along = place(lattice.along, to_real(count_from(left_ + column, kColumnThreads)),
                              lattice.line_length);
    Word texels[kTaps<Kind>];
#pragma unroll
    for (int tap = 0; tap < kTaps<Kind>; ++tap)
      texels[tap] = shifted(along.index, tap + kFirstTap<Kind>, lattice.line_length);
    const auto addresses = [&](int slot, int tap) {
      const int line =
          min(max(first_line_[Plane] + kFirstTap<Kind> + slot, 0), lattice.line_count - 1);
      return advanced(splat_address(inputs_.content.planes[Plane] + line * lattice.line_step),
                      texels[tap], lattice.texel_step);
    };
#pragma unroll 1
    for (int slot = first_slot; slot < count; slot += kLineThreads) {
      const Light light = interpolate<Kind, Read::kChannels>(
          along.share, [&](int tap) { return read(addresses(slot, tap)); });
      const Real channels[] = {light.r, light.g, light.b};
#pragma unroll
      for (int i = 0; i < Read::kChannels * kLanes; ++i)
        lines_[slot][Plane + i / kLanes][column + i % kLanes * kColumnThreads] =
            channels[i / kLanes].lane[i % kLanes];
    }
  }

  template <Scaler Kind, int Plane, int Channels>
  __device__ Light across(int x, int y) const {
    const Lattice lattice = lattice_for(inputs_.content, Plane, inputs_.screen.placement);
    const Place at = place(lattice.across, to_real(splat_word(y)), lattice.line_count);
    const int slot = at.index.lane[0] - first_line_[Plane];
    return interpolate<Kind, Channels>(at.share, [&](int tap) {
      const auto channel = [&](int index) {
        if (index >= Channels) return Real{};
        const auto [a, b, c, d] =
            reinterpret_cast<const float4&>(lines_[slot + tap][Plane + index][x - left_]);
        return Real{a, b, c, d};
      };
      return Light{channel(0), channel(1), channel(2)};
    });
  }

  SamplerInputs inputs_;
  Lines& lines_;
  int left_ = 0;
  int first_line_[2] = {};
};

/// For any placement. Each pixel reads its own texels. Without `Cubic`, it needs far fewer
/// registers.
template <bool Cubic>
class PointSampler {
 public:
  static constexpr bool kLoadsAhead = false;
  static constexpr int kSharedBytes = 0;
  static constexpr int kBlockThreads = kThreads;

  static bool serves(const ScreenConstants& screen, Format /*source*/) {
    return Cubic || screen.placement.scaler != Scaler::kBicubic;
  }

  __device__ explicit PointSampler(const SamplerInputs& inputs) : inputs_(inputs) {}

  __device__ void stage(int /*left*/, int /*top*/) {}

  __device__ Light sample(int x, int y) const {
    const Point at = unwarp(inputs_.screen, {to_real(count_from(x)), to_real(splat_word(y))});
    const bool is_cubic = Cubic && inputs_.screen.placement.scaler == Scaler::kBicubic;
    const Light first = with_first_plane(inputs_.content, inputs_.table, [&](auto read) {
      return is_cubic ? bicubic(read, at) : bilinear<0>(read, at);
    });
    return inputs_.to_light(first, [&] { return chroma_at(at); });
  }

  /// For prepare: the content's own texels, with its wide steps.
  __device__ Light texels(Word x, int y) const {
    const ContentView& content = inputs_.content;
    const Light first = with_first_plane(content, inputs_.table, [&](auto read) {
      return read(advanced(splat_address(content.planes[0] + y * content.pitches[0]),
                           shifted(x, 0, content.shape.size.width), read.kStep));
    });
    return inputs_.template to_light<true>(
        first, [&] { return chroma_at({to_real(x), to_real(splat_word(y))}); });
  }

 private:
  __device__ Light chroma_at(const Point& at) const {
    return with_chroma(inputs_.content, [&](auto read) { return bilinear<1>(read, at); });
  }

  /// It works along the content's rows, whichever way it is turned, since a row's two texels then
  /// need one address. Rows are padded, so the second is there even where there is one column.
  template <int Plane, typename Read>
  __device__ Light bilinear(Read read, Point at) const {
    const ContentView& content = inputs_.content;
    Placement upright = inputs_.screen.placement;
    if (upright.transposed) {
      upright = {upright.y, upright.x};
      at = {at.y, at.x};
    }
    upright.transposed = false;
    const Lattice lattice = lattice_for(content, Plane, upright);
    const auto [width, height] = content.shape.size_of(Plane);
    const auto cell = [](AxisMap axis, Real pixel, int extent) {
      const float kept = extent > 1 ? 1 : 0;
      return cell_of({axis.scale * kept, axis.offset * kept}, pixel, max(extent, 2));
    };
    const Place x = cell(lattice.along, at.x, width);
    const Place y = cell(lattice.across, at.y, height);
    const int pitch = content.pitches[Plane];
    const Word offsets = y.index * splat_word(pitch) + x.index * splat_word(Read::kStep);
    // As a half float, that padding could be no number.
    const int next =
        std::is_same_v<Read, PlanarReader<__half, 0, 3>> && width == 1 ? 0 : Read::kStep;
    return interpolate<Scaler::kBilinear, Read::kChannels>(y.share, [&](int j) {
      const Addresses row = advanced(
          splat_address(content.planes[Plane] + (j == 1 && height > 1 ? pitch : 0)), offsets, 1);
      return interpolate<Scaler::kBilinear, Read::kChannels>(
          x.share, [&](int i) { return read(row, i * next); });
    });
  }

  template <typename Read>
  __device__ Light bicubic(Read read, const Point& at) const {
    const Lattice lattice = lattice_for(inputs_.content, 0, inputs_.screen.placement);
    const Place along = place(lattice.along, at.x, lattice.line_length);
    const Place across = place(lattice.across, at.y, lattice.line_count);
    Light lines[4] = {};
#pragma unroll 1  // one copy is code enough
    for (int j = -1; j < 3; ++j) {
      const Addresses line =
          advanced(splat_address(inputs_.content.planes[0]),
                   shifted(across.index, j, lattice.line_count), lattice.line_step);
      for (int kept = 0; kept < 3; ++kept) lines[kept] = lines[kept + 1];
      lines[3] = interpolate<Scaler::kBicubic, Read::kChannels>(along.share, [&](int i) {
        return read(
            advanced(line, shifted(along.index, i - 1, lattice.line_length), lattice.texel_step));
      });
    }
    return interpolate<Scaler::kBicubic, Read::kChannels>(across.share,
                                                          [&](int j) { return lines[j]; });
  }

  SamplerInputs inputs_;
};

}  // namespace mullion::cuda
