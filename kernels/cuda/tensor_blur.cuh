// Step 3 on the GPU: a separable blur as two products with a band matrix, on tensor cores.
//
// A block owns a strip of the screen and slides down it 16 rows a step. Each step, it samples the
// strip and its halo into a shared-memory tile of half floats. Each warp then blurs 16 columns of
// that sideways, keeps the result in a ring of registers, and blurs down the ring.
//
// In mma.m16n8k16 a lane is (group, member) = (lane / 4, lane % 4). The order of a product's rows
// and columns is free, so the weights are permuted to let a lane read four adjacent pixels at once
// and end up with columns 2 · group + {0, 1} of rows member + {0, 4, 8, 12}.
#pragma once

#include <cuda_fp16.h>

#include "kernels/cuda/samplers.cuh"

namespace mullion::cuda {

inline constexpr int kStepRows = 16;
inline constexpr int kStripWidth = kThreads / 32 * 16;

// Light and weights are scaled up so that faint tails stay clear of half's subnormals, whose
// error a gamma slider would lift into view. White becomes 2^14.
inline constexpr float kTileScale = 64;
inline constexpr float kWeightScale = 256;

using HalfPair = std::uint32_t;

__device__ __forceinline__ HalfPair pack_halves(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return reinterpret_cast<const HalfPair&>(pair);
}

/// sums += a (16 × 16) · b (16 × 8)
__device__ __forceinline__ void multiply_add(float (&sums)[4], const HalfPair (&a)[4], HalfPair b0,
                                             HalfPair b1) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
      "{%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
#endif
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/// One step's rows of a strip, with a halo of 8 · Reach pixels on both sides.
template <int Reach>
struct LightTile {
  static constexpr int kHalo = 8 * Reach;
  static constexpr int kQuadsPerRow = (kStripWidth + 2 * kHalo) / 4;
  // An odd multiple of 32 bytes puts the four rows that half a warp reads in different banks.
  static constexpr int kStride = (kQuadsPerRow / 4 | 1) * 4;

  uint2 quads[3][kStepRows][kStride];
};

/// One thread's share of filling a tile.
template <int Reach, typename Sampler>
class TileLoader {
 public:
  using Tile = LightTile<Reach>;

  __device__ TileLoader(Sampler& sampler, int strip_left)
      : sampler_(sampler), left_(strip_left - Tile::kHalo) {}

  /// Starts the loads for the step whose first row is `top`.
  __device__ void fetch(int top) {
    top_ = top;
    if constexpr (Sampler::kLoadsAhead) {
      if (sampler_.is_aligned_inside(left_, 4 * Tile::kQuadsPerRow)) {
        fetch_all<true>();
      } else {
        fetch_all<false>();
      }
    }
  }

  /// Writes what was last fetched.
  __device__ void store(Tile& tile) const {
    if constexpr (Sampler::kLoadsAhead) {
      for_each_quad([&](int round, int column, int row) {
        store(sampler_.decode(quads_[round]), column, row, tile);
      });
    } else {
      sampler_.stage(left_, top_);
#pragma unroll 1  // one copy of an interpolating sampler is code enough
      for (int quad = static_cast<int>(threadIdx.x); quad < kStepRows * Tile::kQuadsPerRow;
           quad += kThreads) {
        const int column = quad % Tile::kQuadsPerRow;
        const int row = quad / Tile::kQuadsPerRow;
        store(sampler_.sample(left_ + 4 * column, top_ + row), column, row, tile);
      }
    }
  }

 private:
  template <bool InOneLoad>
  __device__ void fetch_all() {
    for_each_quad([&](int round, int column, int row) {
      quads_[round] = sampler_.template fetch<InOneLoad>(left_ + 4 * column, top_ + row);
    });
  }

  __device__ static void store(const Light& light, int column, int row, Tile& tile) {
    const auto packed = [](const Real& v) {
      return uint2{pack_halves(v.lane[0], v.lane[1]), pack_halves(v.lane[2], v.lane[3])};
    };
    tile.quads[0][row][column] = packed(light.r);
    tile.quads[1][row][column] = packed(light.g);
    tile.quads[2][row][column] = packed(light.b);
  }

  static constexpr int kRowThreads = kThreads / kStepRows;
  static constexpr int kWholeRounds = Tile::kQuadsPerRow / kRowThreads;
  static constexpr int kLeftOver = Tile::kQuadsPerRow % kRowThreads;

  /// The columns left over after the whole rounds go to the first warps, so the others skip them.
  template <typename Visit>
  __device__ static void for_each_quad(Visit visit) {
    const unsigned thread = threadIdx.x;
#pragma unroll
    for (int round = 0; round < kWholeRounds; ++round) {
      visit(round, round * kRowThreads + thread % kRowThreads, thread / kRowThreads);
    }
    if constexpr (kLeftOver > 0) {
      if (thread < kLeftOver * kStepRows) {
        visit(kWholeRounds, kWholeRounds * kRowThreads + thread % kLeftOver, thread / kLeftOver);
      }
    }
  }

  Sampler& sampler_;
  int left_;
  int top_ = 0;
  DirectSampler::Quad quads_[kWholeRounds + (kLeftOver > 0)];
};

/// A lane's own pixels before the blur, for sharpening. The rows that a step finishes are the
/// lower half of the tile before, and the upper half of its own.
class Centres {
 public:
  __device__ void push(const LightTile<1>& tile, int column, int row) {
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      pairs_[channel][0] = pairs_[channel][4];
      pairs_[channel][1] = pairs_[channel][5];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const auto* pairs = reinterpret_cast<const __half2*>(tile.quads[channel][row + 4 * i]);
        pairs_[channel][2 + i] = pairs[(LightTile<1>::kHalo + column) / 2];
      }
    }
  }

  /// The pixels that WarpBlur::blur_down() gives for that `half`.
  __device__ Light at(int half) const {
    const auto light = [&](int channel) {
      const float2 upper = __half22float2(pairs_[channel][2 * half]);
      const float2 lower = __half22float2(pairs_[channel][2 * half + 1]);
      return Real{upper.x, upper.y, lower.x, lower.y};
    };
    return scaled({light(0), light(1), light(2)}, splat(1 / kTileScale));
  }

 private:
  __half2 pairs_[3][6] = {};
};

/// One warp's 16 columns of a blur whose radius is at most 8 · Reach. All its lanes call together.
template <int Reach>
class WarpBlur {
 public:
  __device__ explicit WarpBlur(const Filter& filter)
      : group_(static_cast<int>(threadIdx.x) % 32 / 4), member_(static_cast<int>(threadIdx.x) % 4) {
    const auto weight = [&](int distance) {
      return blur_weight(filter, splat(static_cast<float>(distance))).lane[0] * kWeightScale;
    };
    const auto pair_from = [&](int first) { return pack_halves(weight(first), weight(first + 1)); };
#pragma unroll
    for (int block = 0; block <= Reach; ++block) {
      const int distance = 16 * block - 8 * Reach + 4 * member_ - 2 * group_;
      across_[block][0] = pair_from(distance);
      across_[block][1] = pair_from(distance - 1);
      across_[block][2] = pair_from(distance + 2);
      across_[block][3] = pair_from(distance + 1);
    }
    const int output_row = group_ / 2 + 4 * (group_ % 2);
#pragma unroll
    for (int octet = 0; octet < kOctets; ++octet) {
      down_[octet] = pair_from(8 * (octet - 1 - Reach) + 2 * member_ - output_row);
    }
    // The weights must sum to one after their rounding to half, or a blur would tint a screen.
    float sum = 0;
    for (int tap = 4 * group_ + member_; tap <= 2 * filter.radius; tap += 32) {
      sum += __half2float(__float2half_rn(weight(tap - filter.radius)));
    }
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0U, sum, lanes);
    unscale_ = 1 / (sum * sum * kTileScale);
  }

  /// The lane's first column within the strip, and its first row within a step.
  __device__ int column() const { return static_cast<int>(threadIdx.x) / 32 * 16 + 2 * group_; }
  __device__ int row() const { return member_; }

  /// Blurs a tile's rows sideways, into the ring.
  __device__ void push(const LightTile<Reach>& tile) {
    const int first_quad = static_cast<int>(threadIdx.x) / 32 * 4 + member_;
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
      auto& ring = ring_[channel];
#pragma unroll
      for (int i = 0; i < 4 * Reach; ++i) ring[i / 4][i % 4] = ring[i / 4 + 1][i % 4];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        float sums[4] = {};
#pragma unroll
        for (int block = 0; block <= Reach; ++block) {
          const uint2 quad = tile.quads[channel][8 * half + group_][first_quad + 4 * block];
          multiply_add(sums, across_[block], quad.x, quad.y);
        }
        // Packed, the sums already have the layout of the next product's left operand.
        ring[Reach][2 * half] = pack_halves(sums[0], sums[1]);
        ring[Reach][2 * half + 1] = pack_halves(sums[2], sums[3]);
      }
    }
  }

  /// After Reach + 1 pushes: the upper or lower `half` of the 16 rows in the ring's middle.
  /// Lane 2 · i + j is the pixel at row() + 8 · half + 4 · i, column() + j.
  __device__ Light blur_down(int half) const {
    float sums[3][4] = {};
#pragma unroll
    for (int channel = 0; channel < 3; ++channel) {
#pragma unroll
      for (int block = 0; block <= Reach; ++block) {
        const int octet = 2 * block + 1 - half;
        multiply_add(sums[channel], ring_[channel][block], down_[octet], down_[octet + 1]);
      }
    }
    const auto lanes = [](const float (&sum)[4]) { return Real{sum[0], sum[2], sum[1], sum[3]}; };
    return {lanes(sums[0]), lanes(sums[1]), lanes(sums[2])};
  }

  /// What turns the sums of blur_down() into light.
  __device__ float unscale() const { return unscale_; }

 private:
  static constexpr int kOctets = 2 * Reach + 3;

  int group_;
  int member_;
  float unscale_;
  HalfPair across_[Reach + 1][4];
  HalfPair down_[kOctets];  // the band repeats, so one register serves each offset of eight rows
  HalfPair ring_[3][Reach + 1][4] = {};
};

}  // namespace mullion::cuda
