// What is known of one output frame.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace mullion {

/// kUnknown is for logs that other programs wrote.
enum class BackendKind : std::uint8_t { kCuda, kCpu, kUnknown };
inline constexpr std::array<std::string_view, 3> kBackendNames{"cuda", "cpu", "unknown"};

constexpr std::string_view name_of(BackendKind kind) {
  return kBackendNames.at(static_cast<std::size_t>(kind));
}

/// The stage that made a frame miss its refresh, or show older content than it should.
enum class Late : std::uint8_t { kNothing, kDecode, kUpload, kProcess, kPresent };
inline constexpr std::array<std::string_view, 5> kLateNames{"", "decode", "upload", "process",
                                                            "present"};

constexpr std::string_view name_of(Late late) {
  return kLateNames.at(static_cast<std::size_t>(late));
}

/// Stands for a time or a reading that was not measured.
inline constexpr float kNotMeasured = std::numeric_limits<float>::quiet_NaN();

struct FrameRecord {
  std::int64_t frame = 0;
  std::int64_t content_frame = 0;
  std::int64_t monotonic_ns = 0;  // when it was presented
  std::int64_t show_ns = 0;       // the same on the clock that nodes share, if there is one
  float frametime_ms = 0;         // since the present before
  float decode_ms = kNotMeasured;
  float upload_ms = kNotMeasured;
  float process_ms = kNotMeasured;
  float interop_ms = kNotMeasured;
  float present_ms = kNotMeasured;
  int missed = 0;   // refreshes skipped
  int dropped = 0;  // content frames skipped
  BackendKind backend = BackendKind::kUnknown;
  Late late = Late::kNothing;
};

struct Stage {
  std::string_view name;  // its column in a log is NAME_ms
  std::string_view help;
  float FrameRecord::* milliseconds;
};

inline constexpr std::array kStages{
    Stage{"decode", "Making the content frame, ahead of time on another thread.",
          &FrameRecord::decode_ms},
    Stage{"upload", "Copying the content frame to the GPU. A frame goes up only once.",
          &FrameRecord::upload_ms},
    Stage{"process",
          "The fused kernel for all screens, and any tone mapping or shrinking before it.",
          &FrameRecord::process_ms},
    Stage{"interop", "Getting the result into OpenGL's textures: map and unmap, or a copy.",
          &FrameRecord::interop_ms},
    Stage{"present", "Drawing and swapping the output windows, with any wait for vsync.",
          &FrameRecord::present_ms},
};

}  // namespace mullion
