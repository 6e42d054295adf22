#include "wall/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "colour/common_gamut.h"
#include "colour/display_model.h"
#include "colour/readings.h"
#include "colour/simulated_panels.h"
#include "support/error.h"
#include "support/text.h"
#include "wall/toml_value.h"
#include "wall/warp.h"

namespace mullion {
namespace {

using namespace std::string_view_literals;

constexpr Range kWhiteXy{0.2, 0.5};

// In the order of their enums.
constexpr std::array kFits{"contain"sv, "cover"sv, "stretch"sv};
constexpr std::array kScalers{"bicubic"sv, "bilinear"sv};
constexpr std::array kFlips{"none"sv, "horizontal"sv, "vertical"sv};
constexpr std::array kRanges{"full"sv, "limited"sv};
constexpr std::array kCurves{"srgb"sv, "bt1886"sv};
constexpr std::array kCardCurves{"auto"sv, "desktop"sv, "mullion"sv};
constexpr std::array kWhites{"d65"sv, "native"sv};

// clang-format off
std::span<const std::string_view> names_for(Fit /*any*/) { return kFits; }
std::span<const std::string_view> names_for(Scaling /*any*/) { return kScalers; }
std::span<const std::string_view> names_for(Flip /*any*/) { return kFlips; }
std::span<const std::string_view> names_for(SignalRange /*any*/) { return kRanges; }
std::span<const std::string_view> names_for(Curve /*any*/) { return kCurves; }
std::span<const std::string_view> names_for(CardCurves /*any*/) { return kCardCurves; }
std::span<const std::string_view> names_for(NamedWhite /*any*/) { return kWhites; }
// clang-format on

template <typename T>
concept Named = requires(T choice) { names_for(choice); };

template <Named Enum>
Enum enum_from(const Value& value) {
  const auto names = names_for(Enum{});
  return static_cast<Enum>(std::ranges::find(names, std::get<std::string>(value)) - names.begin());
}

// From each type of member to a Value, and back from a checked Value.
// clang-format off
template <typename T> std::optional<Value> to_value(const T& member) { return member; }
template <std::size_t N> std::optional<Value> to_value(const std::array<double, N>& member) {
  return Numbers(member.begin(), member.end());
}
std::optional<Value> to_value(int member) { return static_cast<double>(member); }
std::optional<Value> to_value(Size member) { return Numbers{1.0 * member.width, 1.0 * member.height}; }
template <Named Enum> std::optional<Value> to_value(const Enum& member) {
  return std::string(names_for(member)[static_cast<std::size_t>(member)]);
}
std::optional<Value> to_value(const std::optional<Pair>& member) {
  return member ? to_value(*member) : std::nullopt;
}
template <typename... Forms> std::optional<Value> to_value(const std::variant<Forms...>& member) {
  return std::visit([](auto form) { return to_value(form); }, member);
}

template <typename T> void assign(T& member, const Value& value) { member = std::get<T>(value); }
template <std::size_t N> void assign(std::array<double, N>& member, const Value& value) {
  std::ranges::copy(std::get<Numbers>(value), member.begin());
}
void assign(int& member, const Value& value) { member = static_cast<int>(std::get<double>(value)); }
template <Named Enum> void assign(Enum& member, const Value& value) { member = enum_from<Enum>(value); }
void assign(std::optional<Pair>& member, const Value& value) { assign(member.emplace(), value); }
// clang-format on

void assign(Size& member, const Value& value) {
  const auto& sides = std::get<Numbers>(value);
  member = {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

void assign(Transfer& member, const Value& value) {
  const auto* gamma = std::get_if<double>(&value);
  member = gamma != nullptr ? Transfer(*gamma) : Transfer(enum_from<Curve>(value));
}

void assign(White& member, const Value& value) {
  if (const auto* kelvin = std::get_if<double>(&value)) {
    member = *kelvin;
  } else if (std::holds_alternative<Numbers>(value)) {
    assign(member.emplace<Pair>(), value);
  } else {
    member = enum_from<NamedWhite>(value);
  }
}

template <auto Pointer>
constexpr Member kOfWall{
    Scope::kWall, [](const Wall& wall, std::size_t) { return to_value(wall.*Pointer); },
    [](Wall& wall, std::size_t, const Value& value) { assign(wall.*Pointer, value); }};

template <auto Pointer>
constexpr Member kOfScreen{
    Scope::kScreen,
    [](const Wall& wall, std::size_t index) { return to_value(wall.screens.at(index).*Pointer); },
    [](Wall& wall, std::size_t index, const Value& value) {
      assign(wall.screens.at(index).*Pointer, value);
    }};

// clang-format off
constexpr auto kParameters = std::to_array<Parameter>({
  {.key = "fit", .label = "Fit", .group = Group::kWall, .kind = Kind::kChoice,
   .member = kOfWall<&Wall::fit>, .choices = kFits,
   .help = "How content meets the box around the screens: all of it shown, the box filled, or both by stretching."},
  {.key = "scaler", .label = "Scaler", .group = Group::kWall, .kind = Kind::kChoice,
   .member = kOfWall<&Wall::scaler>, .choices = kScalers,
   .help = "How content is enlarged. Bicubic is sharper, and bilinear is cheaper."},
  {.key = "dither", .label = "Dither", .group = Group::kWall, .kind = Kind::kFlag,
   .member = kOfWall<&Wall::dither>,
   .help = "Hides banding with a fixed pattern of under one code. Screens that change nothing get none."},
  {.key = "blend_curve", .label = "Curve", .group = Group::kBlend, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::blend_curve>, .range = {1, 4}, .step = 0.01,
   .help = "The shape of every blend: 1 is nearly straight, and higher is more of an S. The light sums to one for any."},
  {.key = "playlist", .label = "Playlist", .group = Group::kPlayback, .kind = Kind::kPaths,
   .member = kOfWall<&Wall::playlist>,
   .help = "Files and folders to play in turn, relative to this file. Content on the command line plays instead."},
  {.key = "still_seconds", .label = "Stills", .group = Group::kPlayback, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::still_seconds>, .range = {0.05, 86400}, .step = 0.1, .unit = "s",
   .help = "How long each still stays."},
  {.key = "sequence_rate", .label = "Sequences", .group = Group::kPlayback, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::sequence_rate>, .range = {0.1, 240}, .step = 0.001, .unit = "fps",
   .help = "The frame rate of numbered images, such as shot_%04d.png."},
  {.key = "volume", .label = "Volume", .group = Group::kPlayback, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::volume>, .range = {0, 1}, .step = 0.01,
   .help = "Of the sound. Half is 12 dB down."},
  {.key = "dimmer", .label = "Dimmer", .group = Group::kShow, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::dimmer>, .range = {0, 1}, .step = 0.001, .unit = "×",
   .help = "Multiplies the light of every screen alike, after its calibration, so that a match holds."},
  {.key = "target_white", .label = "White", .group = Group::kTarget, .kind = Kind::kChoiceOrNumber,
   .member = kOfWall<&Wall::target_white>, .range = {2500, 12000}, .count = 2, .form = "[x, y]", .unit = "K", .choices = kWhites,
   .help = "The white to match to: D65, the mean of the screens' own, kelvin, or xy."},
  {.key = "target_luminance", .label = "Luminance", .group = Group::kTarget, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::target_luminance>, .range = {0, kMaxLuminance}, .unit = "cd/m²",
   .help = "Of that white. 0 is the brightest that all screens reach."},
  {.key = "target_curve", .label = "Curve", .group = Group::kTarget, .kind = Kind::kChoiceOrNumber,
   .member = kOfWall<&Wall::target_curve>, .range = {1, 3}, .choices = kCurves,
   .help = "How the matched wall turns the content's codes into light: a named curve, or a gamma."},
  {.key = "matched_white", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfWall<&Wall::matched_white>, .range = {0, kMaxLuminance}, .count = 3, .form = "[x, y, cd/m²]",
   .help = "The white of the matched screens."},
  {.key = "matched_black", .group = Group::kMatched, .kind = Kind::kTriple,
   .member = kOfWall<&Wall::matched_black>, .range = {0, kMostBlack},
   .help = "Their black where they do not overlap, as a share of white in each of their primaries."},
  {.key = "matched_primaries", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfWall<&Wall::matched_primaries>, .range = {0, 1}, .count = 6, .form = "[x, y, ...] three times",
   .help = "The red, green and blue that they share."},
  {.key = "matched_compression", .group = Group::kMatched, .kind = Kind::kNumber,
   .member = kOfWall<&Wall::matched_compression>, .range = {0, 3},
   .help = "A full red, green or blue is divided by one plus this, so that all can reach it."},
  {.key = "matched_curve", .group = Group::kMatched, .kind = Kind::kChoiceOrNumber,
   .member = kOfWall<&Wall::matched_curve>, .range = {1, 3}, .choices = kCurves,
   .help = "The curve that they follow."},

  {.key = "name", .label = "Name", .group = Group::kLayout, .kind = Kind::kName,
   .member = kOfScreen<&Screen::name>,
   .help = "Unique, in any script. Without one, a screen is named by its number."},
  {.key = "resolution", .label = "Resolution", .group = Group::kLayout, .kind = Kind::kWholeList,
   .member = kOfScreen<&Screen::resolution>, .range = {1, kMaxSide}, .count = 2, .form = "[width, height]", .unit = "px",
   .help = "The pixels sent to the display. Required."},
  {.key = "position", .label = "Position", .group = Group::kLayout, .kind = Kind::kList,
   .member = kOfScreen<&Screen::position>, .range = {-1e6, 1e6}, .count = 2, .form = "[x, y]",
   .help = "The top left of its picture on the wall, with y down, in any one unit. Without one, it goes to the right of the screen before."},
  {.key = "size", .label = "Size", .group = Group::kLayout, .kind = Kind::kList,
   .member = kOfScreen<&Screen::size>, .range = {0.001, 1e6}, .count = 2, .form = "[width, height]",
   .help = "Its picture as it hangs, in the unit of position. Give it for all screens or none; without it, the unit is the pixel."},
  {.key = "rotation", .label = "Rotation", .group = Group::kLayout, .kind = Kind::kQuarterTurn,
   .member = kOfScreen<&Screen::rotation>, .range = {0, 270}, .unit = "°",
   .help = "How far clockwise the panel is turned."},
  {.key = "flip", .label = "Flip", .group = Group::kLayout, .kind = Kind::kChoice,
   .member = kOfScreen<&Screen::flip>, .choices = kFlips,
   .help = "Mirrors the signal, for rear projection or a mirror in the beam."},

  {.key = "node", .label = "Node", .group = Group::kOutput, .kind = Kind::kText,
   .member = kOfScreen<&Screen::node>,
   .help = "Which process renders it, where a wall spans several GPUs or machines. It counts only with --node."},
  {.key = "monitor", .label = "Monitor", .group = Group::kOutput, .kind = Kind::kText,
   .member = kOfScreen<&Screen::monitor>,
   .help = "The connector of the monitor that its output fills, such as DP-1. Without one, the output is a window."},
  {.key = "monitor_id", .label = "Display", .group = Group::kOutput, .kind = Kind::kText,
   .member = kOfScreen<&Screen::monitor_id>,
   .help = "The maker, model and serial number of the display that it was calibrated on. The panel fills it in."},
  {.key = "monitor_offset", .label = "Offset", .group = Group::kOutput, .kind = Kind::kWholeList,
   .member = kOfScreen<&Screen::monitor_offset>, .range = {0, 65536}, .count = 2, .form = "[x, y]", .unit = "px",
   .help = "Where its pixels start on a monitor that several screens share."},
  {.key = "range", .label = "Range", .group = Group::kOutput, .kind = Kind::kChoice,
   .member = kOfScreen<&Screen::range>, .choices = kRanges,
   .help = "Limited sends codes 16 to 235, for a television that expects them from a card that sends full range."},

  {.key = "corners", .label = "Corners", .group = Group::kWarp, .kind = Kind::kList,
   .member = kOfScreen<&Screen::corners>, .range = {-kMaxSide, kMaxSide}, .count = 8, .form = "[x, y, ...] four times", .unit = "px",
   .help = "How far each corner of the picture is moved, clockwise from the top left. The rest follows in perspective."},
  {.key = "mesh_points", .label = "Mesh", .group = Group::kWarp, .kind = Kind::kWholeList,
   .member = kOfScreen<&Screen::mesh_points>, .range = {2, kMaxMeshPoints}, .count = 2, .form = "[columns, rows]",
   .help = "The points of the mesh, evenly spread over the picture."},
  {.key = "mesh", .label = "Mesh offsets", .group = Group::kWarp, .kind = Kind::kList,
   .member = kOfScreen<&Screen::mesh>, .range = {-kMaxSide, kMaxSide}, .form = "[x, y, ...]", .unit = "px",
   .help = "How far each mesh point is moved after the corners, in reading order. The rest follows smoothly."},
  {.key = "crop", .label = "Crop", .group = Group::kWarp, .kind = Kind::kWholeList,
   .member = kOfScreen<&Screen::crop>, .range = {0, kMaxSide}, .count = 4, .form = "[left, top, right, bottom]", .unit = "px",
   .help = "Blacks out edges of the picture. It follows the warp, and blends end at it."},

  {.key = "blend", .label = "Blend overlaps", .group = Group::kBlend, .kind = Kind::kFlag,
   .member = kOfScreen<&Screen::blend>,
   .help = "Shares the light with screens that it overlaps. Turn it off for a stacked projector or a duplicate monitor."},
  {.key = "blend_gamma", .label = "Seam", .group = Group::kBlend, .kind = Kind::kTriple,
   .member = kOfScreen<&Screen::blend_gamma>, .range = {0.5, 2}, .step = 0.001,
   .help = "Its share of a blend becomes x^(1/blend_gamma). Above 1 the seam gets lighter; one channel cures a tint."},
  {.key = "black_level", .label = "Black level", .group = Group::kBlend, .kind = Kind::kTriple,
   .member = kOfScreen<&Screen::black_level>, .range = {0, 0.1}, .step = 0.00001, .taper = 3,
   .help = "A projector's black as a share of its white: 0.001 at 1000:1. The rest of the wall is raised to the overlaps' black."},
  {.key = "mask", .label = "Mask", .group = Group::kBlend, .kind = Kind::kPath,
   .member = kOfScreen<&Screen::mask>,
   .help = "An image, relative to this file, that is stretched over its pixels. White is full light."},

  {.key = "transfer", .label = "Transfer", .group = Group::kDisplay, .kind = Kind::kChoiceOrNumber,
   .member = kOfScreen<&Screen::transfer>, .range = {1, 3}, .step = 0.01, .choices = kCurves,
   .help = "How the display turns code into light: a named curve, or a gamma."},

  {.key = "lut", .label = "LUT", .group = Group::kFiles, .kind = Kind::kPath,
   .member = kOfScreen<&Screen::lut>,
   .help = "A .cube file that acts on its codes, after the sliders. It is read again when it changes."},
  {.key = "profile", .label = "Profile", .group = Group::kFiles, .kind = Kind::kPath,
   .member = kOfScreen<&Screen::profile>,
   .help = "The display's ICC profile, which takes the place of transfer until it is matched. It is read again when it changes."},
  {.key = "uniformity", .label = "Uniformity", .group = Group::kFiles, .kind = Kind::kPath,
   .member = kOfScreen<&Screen::uniformity>,
   .help = "A grid of readings of its white, or a photograph of it. Brightness and tint are evened out."},

  {.key = "measurements", .label = "File", .group = Group::kReadings, .kind = Kind::kPath,
   .member = kOfScreen<&Screen::measurements>,
   .help = "Its readings, for matching: a .ti3, a CSV file or an ICC profile."},
  {.key = "readings", .label = "Typed", .group = Group::kReadings, .kind = Kind::kList,
   .member = kOfScreen<&Screen::readings>, .range = {0, kMaxLuminance}, .count = 3 * kBasicPatches.size(), .form = "[x, y, cd/m², ...] five times",
   .help = "Black, red, green, blue and white, for matching without a file."},
  {.key = "white_luminance", .label = "White level", .group = Group::kReadings, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::white_luminance>, .range = {0, kMaxLuminance}, .unit = "cd/m²",
   .help = "Its full white as measured, where its readings are relative or the backlight has moved. 0 trusts the readings."},
  {.key = "card_curves", .label = "Card curves", .group = Group::kReadings, .kind = Kind::kChoice,
   .member = kOfScreen<&Screen::card_curves>, .choices = kCardCurves,
   .help = "Who applies the video-card curves that it was measured through. With auto, the monitor's gamma ramp decides."},
  {.key = "simulated_panel", .group = Group::kReadings, .kind = Kind::kWholeNumber,
   .member = kOfScreen<&Screen::simulated_panel>, .range = {0, kSimulatedPanels},
   .help = "Which of the demo's imaginary panels it is. It counts only without a monitor."},
  {.key = "fit_primaries", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfScreen<&Screen::fit_primaries>, .range = {-kMaxLuminance, 100 * kMaxLuminance}, .count = 12, .form = "[X, Y, Z, ...] four times",
   .help = "Its black, and its red, green and blue above that. A screen with these is matched."},
  {.key = "fit_curves", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfScreen<&Screen::fit_curves>, .range = {0, 1}, .count = 3 * kCurvePoints, .form = "156 numbers",
   .help = "Each channel's light at every fifth code, sRGB-encoded."},
  {.key = "fit_residual", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfScreen<&Screen::fit_residual>, .range = {-1000, 1000}, .count = 3 * kResidualNodes, .form = "1029 numbers",
   .help = "What those two leave over, in CIELAB, as a quadratic B-spline of 7 nodes a side."},
  {.key = "fit_card_curves", .group = Group::kMatched, .kind = Kind::kList,
   .member = kOfScreen<&Screen::fit_card_curves>, .range = {0, 1}, .count = 3 * kCardCurvePoints, .form = "768 numbers",
   .help = "The video-card curves, where Mullion applies them."},

  {.key = "brightness", .label = "Brightness", .group = Group::kWhite, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::brightness>, .range = {0, 2}, .step = 0.001, .unit = "×", .is_multiplier = true,
   .help = "Multiplies linear light. Above 1, white clips."},
  {.key = "temperature", .label = "Temperature", .group = Group::kWhite, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::temperature>, .range = {2500, 12000}, .step = 10, .unit = "K",
   .help = "The colour of white; lower is warmer. It only takes light away, so nothing clips."},
  {.key = "tint", .label = "Tint", .group = Group::kWhite, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::tint>, .range = {-1, 1}, .step = 0.005,
   .help = "Moves white towards green (below 0) or magenta, by up to half a stop."},
  {.key = "gain", .label = "Gain", .group = Group::kWhite, .kind = Kind::kTriple,
   .member = kOfScreen<&Screen::gain>, .range = {0, 2}, .step = 0.001, .unit = "×", .is_multiplier = true,
   .help = "Multiplies each channel's linear light."},
  {.key = "contrast", .label = "Contrast", .group = Group::kTone, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::contrast>, .range = {0.5, 2}, .step = 0.001,
   .help = "A power on linear light that leaves mid-grey (0.18) alone."},
  {.key = "saturation", .label = "Saturation", .group = Group::kTone, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::saturation>, .range = {0, 2}, .step = 0.001, .unit = "×", .is_multiplier = true,
   .help = "Scales each colour's distance from the grey of the same luminance."},
  {.key = "gamma", .label = "Gamma", .group = Group::kTone, .kind = Kind::kTriple,
   .member = kOfScreen<&Screen::gamma>, .range = {0.5, 3}, .step = 0.001,
   .help = "Light becomes x^(1/gamma): above 1, greys get lighter. Black and white stay."},
  {.key = "lift", .label = "Lift", .group = Group::kTone, .kind = Kind::kTriple,
   .member = kOfScreen<&Screen::lift>, .range = {-0.5, 0.5}, .step = 0.0001, .taper = 3,
   .help = "Light becomes x + lift·(1 − x): it moves black, and white stays."},
  {.key = "blur", .label = "Blur", .group = Group::kDetail, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::blur>, .range = {0, 21}, .step = 0.01, .taper = 2, .unit = "px",
   .help = "The sigma of a Gaussian blur in linear light, in this screen's pixels."},
  {.key = "sharpen", .label = "Sharpen", .group = Group::kDetail, .kind = Kind::kNumber,
   .member = kOfScreen<&Screen::sharpen>, .range = {0, 4}, .step = 0.01, .unit = "×",
   .help = "The amount of an unsharp mask at sigma 1. It acts only where blur is 0."},
});
// clang-format on

std::optional<Value> conform(const Parameter& parameter, bool flag) {
  if (parameter.kind == Kind::kFlag) return flag;
  return std::nullopt;
}

/// A file must never be able to make the player open the network.
bool is_path(const std::string& path) {
  return !path.empty() && !path.contains("://") && !path.contains('\0') && is_utf8(path);
}

std::optional<Value> conform(const Parameter& parameter, const Texts& paths) {
  if (parameter.kind == Kind::kPaths && std::ranges::all_of(paths, is_path)) return paths;
  return std::nullopt;
}

std::optional<Value> conform(const Parameter& parameter, const std::string& text) {
  if (parameter.kind == Kind::kPaths) return conform(parameter, Texts{text});
  if (parameter.kind == Kind::kPath && (text.empty() || is_path(text))) return text;
  if (parameter.kind == Kind::kName && is_name(text)) return text;
  if (parameter.kind == Kind::kText && text == printable(text) && is_utf8(text)) return text;
  std::string lower = ascii_lower(text);
  if (std::ranges::count(parameter.choices, lower) > 0) return lower;
  return std::nullopt;
}

/// False for NaN.
bool is_within(const Range& range, double number) {
  return number >= range.min && number <= range.max;
}

std::optional<Value> conform(const Parameter& parameter, double number) {
  if (!is_within(parameter.range, number)) return std::nullopt;
  const Kind kind = parameter.kind;
  if (kind == Kind::kTriple) return Numbers(3, number);
  if (kind == Kind::kNumber || kind == Kind::kChoiceOrNumber) return number;
  if (kind == Kind::kWholeNumber && number == std::floor(number)) return number;
  if (kind == Kind::kQuarterTurn && std::fmod(number, 90) == 0) return number;
  return std::nullopt;
}

std::optional<Value> conform(const Parameter& parameter, const Numbers& numbers) {
  const Kind kind = parameter.kind;
  if (numbers.empty() && kind == Kind::kPaths) return Texts{};
  if (numbers.empty() && parameter.default_value() == Value(numbers)) return numbers;
  if (kind == Kind::kChoiceOrNumber && parameter.count == 2 && numbers.size() == 2 &&
      std::ranges::all_of(numbers, [](double each) { return is_within(kWhiteXy, each); }))
    return numbers;
  const bool is_list = kind == Kind::kList || kind == Kind::kWholeList;
  const bool count_fits = kind == Kind::kTriple ? numbers.size() == 3
                                                : is_list && (parameter.count == 0 ||
                                                              numbers.size() == parameter.count);
  const auto fits = [&](double number) {
    return is_within(parameter.range, number) &&
           (kind != Kind::kWholeList || number == std::floor(number));
  };
  if (count_fits && std::ranges::all_of(numbers, fits)) return numbers;
  return std::nullopt;
}

}  // namespace

std::optional<Value> Parameter::default_value() const {
  static const Wall untouched{.screens = {Screen{}}};
  return member.get(untouched, 0);
}

std::string Parameter::expectation() const {
  const std::string span = fmt::format("from {} to {}", range.min, range.max);
  const std::string names = fmt::format("\"{}\"", fmt::join(choices, "\", \""));
  switch (kind) {
    case Kind::kFlag: return "true or false";
    case Kind::kText: return "a line of text";
    case Kind::kName: return std::string(kNameRule);
    case Kind::kPath: return "a path";
    case Kind::kPaths: return "a list of paths, and no URLs";
    case Kind::kChoice: return "one of " + names;
    case Kind::kChoiceOrNumber:
      if (count == 0) return names + " or a number " + span;
      return fmt::format("{}, a number {}, or {} from {} to {}", names, span, form, kWhiteXy.min,
                         kWhiteXy.max);
    case Kind::kWholeNumber: return "a whole number " + span;
    case Kind::kNumber: return "a number " + span;
    case Kind::kQuarterTurn: return "0, 90, 180 or 270";
    case Kind::kList: return fmt::format("{}, each {}", form, span);
    case Kind::kWholeList: return fmt::format("{}, each a whole number {}", form, span);
    case Kind::kTriple: return "one number or [red, green, blue], " + span;
  }
  throw std::logic_error("a kind of parameter has no description");
}

Value Parameter::checked(const Value& value) const {
  auto conformed = std::visit([this](const auto& held) { return conform(*this, held); }, value);
  if (!conformed)
    throw Error("{} must be {}, not {}", key, expectation(), shortened(to_toml(value)));
  return *std::move(conformed);
}

std::span<const Parameter> parameters() {
  return kParameters;
}

const Parameter& find_parameter(Scope scope, std::string_view key) {
  const std::string lower = ascii_lower(key);
  std::vector<std::string_view> keys;
  for (const Parameter& parameter : kParameters) {
    if (parameter.key == lower && parameter.member.scope != scope) {
      throw Error(
          "\"{}\" is a key of {}", key,
          scope == Scope::kWall ? "a screen, not of the wall" : "the wall, not of a screen");
    }
    if (parameter.key == lower) return parameter;
    if (parameter.member.scope == scope) keys.push_back(parameter.key);
  }
  throw Error(R"(unknown key "{}"; the nearest is "{}")", shortened(key),
              nearest(shortened(lower), keys));
}

}  // namespace mullion
