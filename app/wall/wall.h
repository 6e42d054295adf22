// The wall: a plain value that holds all that the wall file does.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "colour/white_point.h"
#include "kernels/image.h"

namespace mullion {

inline constexpr std::size_t kMaxScreens = 64;
inline constexpr int kMaxSide = 16384;                      // of a screen or of content
inline constexpr std::size_t kMaxWallPixels = 1ULL << 29U;  // 64 screens of 3840 × 2160 fit

enum class Fit : std::uint8_t { kContain, kCover, kStretch };
enum class Scaling : std::uint8_t { kBicubic, kBilinear };
enum class Flip : std::uint8_t { kNone, kHorizontal, kVertical };
enum class SignalRange : std::uint8_t { kFull, kLimited };
enum class CardCurves : std::uint8_t { kAuto, kDesktop, kMullion };
enum class NamedWhite : std::uint8_t { kStandard, kNative };  // the standard is D65

/// By name, in kelvin, or as xy.
using White = std::variant<NamedWhite, double, Pair>;

/// parameters.cpp says what each member means, and gives its range.
struct Screen {
  std::string name;
  Size resolution;
  std::optional<Pair> position;
  std::optional<Pair> size;
  int rotation = 0;
  Flip flip = Flip::kNone;
  std::string node;
  std::string monitor;
  std::string monitor_id;
  Pair monitor_offset{};
  Transfer transfer = Curve::kSrgb;
  SignalRange range = SignalRange::kFull;

  std::array<double, 8> corners{};
  Size mesh_points{4, 3};
  std::vector<double> mesh;
  std::array<double, 4> crop{};
  bool blend = true;
  Triple blend_gamma{1, 1, 1};
  Triple black_level{};
  std::string mask;  // like every path, absolute once a Document holds it

  std::string lut;
  std::string profile;
  std::string uniformity;
  std::string measurements;
  std::vector<double> readings;
  double white_luminance = 0;
  CardCurves card_curves = CardCurves::kAuto;
  int simulated_panel = 0;
  std::vector<double> fit_primaries;
  std::vector<double> fit_curves;
  std::vector<double> fit_residual;
  std::vector<double> fit_card_curves;

  double brightness = 1;
  double temperature = kNeutralKelvin;
  double tint = 0;
  Triple gain{1, 1, 1};
  double contrast = 1;
  double saturation = 1;
  Triple gamma{1, 1, 1};
  Triple lift{0, 0, 0};
  double blur = 0;
  double sharpen = 0;

  [[nodiscard]] bool is_turned_sideways() const { return rotation % 180 != 0; }
  bool operator==(const Screen&) const = default;
};

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

/// A parameter's value on its way between a file, a command and the wall.
using Value = std::variant<bool, double, std::string, Numbers, Texts>;

/// As text, TARGET.KEY=VALUE.
struct Assignment {
  std::string target;  // a screen's name, "all" or "wall"
  std::string key;
  Value value;

  bool operator==(const Assignment&) const = default;
};

using Command = std::vector<Assignment>;

struct Wall {
  Fit fit = Fit::kContain;
  Scaling scaler = Scaling::kBicubic;
  bool dither = true;
  double blend_curve = 2;
  std::vector<std::string> playlist;
  double still_seconds = 8;
  double sequence_rate = 25;
  double volume = 1;
  double dimmer = 1;
  White target_white = NamedWhite::kStandard;
  double target_luminance = 0;
  Transfer target_curve = Curve::kSrgb;
  Triple matched_white{};
  Triple matched_black{};
  std::array<double, 6> matched_primaries{};
  double matched_compression = 0;
  Transfer matched_curve = Curve::kSrgb;
  std::vector<Screen> screens;
  std::map<std::string, Command> presets;

  bool operator==(const Wall&) const = default;
};

/// Whether a screen or a preset may be called so.
[[nodiscard]] bool is_name(const std::string& name);
inline constexpr std::string_view kNameRule =
    R"(text of 1 to 200 bytes with no "/" or ".", and not "all" or "wall")";

/// The name of a screen that is given none.
[[nodiscard]] std::string default_screen_name(std::size_t index);

/// Screens named 1, 2, ... in reading order, `bezel` pixels apart. Throws Error beyond the limits.
[[nodiscard]] Wall make_grid(Size grid, Size resolution, double bezel = 0);

/// A rule that holds between screens, and the screen that breaks it.
struct Conflict {
  std::size_t screen;
  std::string_view key;
  std::string message;
};

[[nodiscard]] std::optional<Conflict> find_conflict(const Wall& wall);

}  // namespace mullion
