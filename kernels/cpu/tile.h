// The CPU back end's unit of work, and the memory that a worker needs for one.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/content.h"

namespace mullion::cpu {

/// Wide enough for the prefetcher, narrow enough that a blur's ring of rows stays in L2.
inline constexpr int kTileWidth = 512;
/// The vertical pass makes this many rows from each row that it loads.
inline constexpr int kRowsPerPass = 4;
/// Rows are processed in whole groups of this many pixels: four of the widest vector.
inline constexpr int kGroupWidth = 64;
/// A tile's row with its halo, and the texels around that. An odd number of cache lines keeps a
/// ring's rows in different cache sets.
inline constexpr int kSpan = kTileWidth + 2 * kMaxBlurRadius + 48;
inline constexpr int kMaxRingRows = 2 * kMaxBlurRadius + kRowsPerPass;

struct Tile {
  const ContentView* content = nullptr;
  const ScreenConstants* screen = nullptr;
  Image* output = nullptr;
  PixelRect area;  // at most kTileWidth wide
};

/// Three planes of kSpan.
using ScratchRow = std::array<float, std::size_t{3} * kSpan>;

// A warped screen's cache of decoded content: blocks of so many texels, with those around them.
inline constexpr int kBlockTexels = 128;
inline constexpr int kBlockSpan = kBlockTexels + 32;
inline constexpr int kCachedBlocks = 8;
inline constexpr int kCachedLines = 64;

struct alignas(64) ResamplerScratch {
  std::array<std::int32_t, kSpan> texel;  // for each column, counted from the first one decoded
  std::array<float, kSpan> share;
  std::array<std::uint32_t, kSpan> gathered;
  ScratchRow decoded;
  std::array<ScratchRow, 4> lines;
  std::array<std::array<float, std::size_t{3} * kBlockSpan>,
             std::size_t{kCachedLines} * kCachedBlocks>
      blocks;
  std::array<int, std::size_t{kCachedLines} * kCachedBlocks> block_tags;
};

/// One per worker thread. Nothing in it lasts from one tile to the next.
struct alignas(64) Scratch {
  ResamplerScratch first_plane;
  ResamplerScratch chroma;
  ScratchRow places;
  std::array<ScratchRow, std::size_t{2} * kRowsPerPass> sampled;
  std::array<ScratchRow, kRowsPerPass> blurred;
  std::array<ScratchRow, kMaxRingRows> ring;
};

[[nodiscard]] Scratch& scratch_of_this_thread();

}  // namespace mullion::cpu
