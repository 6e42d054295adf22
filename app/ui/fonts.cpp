#include "ui/fonts.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_freetype.h>
#include <imgui_internal.h>

#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "display/typefaces.h"
#include "support/text.h"

namespace mullion::ui {
namespace {

/// First and last of each run, then zero: Latin, Greek, Cyrillic, punctuation and arrows.
constexpr std::array<ImWchar, 13> kInterRanges{
    0x20, 0x24f, 0x370, 0x4ff, 0x1e00, 0x1eff, 0x2010, 0x2027, 0x2190, 0x2193, 0x2212, 0x2212, 0};

bool is_in_inter(unsigned letter) {
  for (std::size_t run = 0; kInterRanges.at(run) != 0; run += 2) {
    if (letter >= kInterRanges.at(run) && letter <= kInterRanges.at(run + 1)) return true;
  }
  return false;
}

/// ImGui borrows both members for as long as the atlas lives.
struct Fallback {
  Typeface typeface;
  std::vector<ImWchar> ranges{0};
};

struct State {
  std::set<unsigned> seen;
  std::vector<ImWchar> unresolved;
  std::map<std::pair<const char*, int>, Fallback> fallbacks;
  float scale = 0;
  float density = 0;
};

State& state() {
  static State instance;
  return instance;
}

void add_fallback_for(ImWchar letter) {
  const std::optional<Typeface> typeface = typeface_with(letter);
  if (!typeface) return;
  Fallback& fallback = state().fallbacks[{typeface->bytes.data(), typeface->index}];
  fallback.typeface = *typeface;
  fallback.ranges.insert(fallback.ranges.begin(), {letter, letter});
}

void add_face(const Typeface& typeface, float size, const ImWchar* ranges, bool merges) {
  const std::string_view bytes = typeface.bytes;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.MergeMode = merges;
  config.FontNo = typeface.index;
  // ImGui only reads the bytes.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), size, &config, ranges);
}

void add_font(const Typeface& inter, float size) {
  size = std::round(size * state().scale * state().density);
  add_face(inter, size, kInterRanges.data(), false);
  for (const auto& [key, fallback] : state().fallbacks) {
    add_face(fallback.typeface, size, fallback.ranges.data(), true);
  }
}

}  // namespace

WithFont::WithFont(Font font) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]);
}

WithFont::~WithFont() {
  ImGui::PopFont();
}

std::string legible(std::string_view text) {
  for (const char* next = text.begin(); next < text.end();) {
    unsigned letter = 0;
    next += std::max(1, ImTextCharFromUtf8(&letter, next, text.end()));
    if (letter >= ' ' && !is_in_inter(letter) && state().seen.insert(letter).second) {
      state().unresolved.push_back(static_cast<ImWchar>(letter));
    }
  }
  return printable(text);
}

void update_fonts(float scale, float density) {
  State& fonts = state();
  ImGuiIO& io = ImGui::GetIO();
  if (fonts.unresolved.empty() && fonts.scale == scale && fonts.density == density) return;
  [[maybe_unused]] const bool is_first = std::exchange(fonts.scale, scale) == 0;
  fonts.density = density;
  io.Fonts->Clear();
  for (const ImWchar letter : std::exchange(fonts.unresolved, {})) add_fallback_for(letter);
  // In the order of Font.
  add_font(regular_typeface(), 16);
  add_font(bold_typeface(), 16);
  add_font(regular_typeface(), 14);
  static constexpr std::array<ImWchar, 3> kAscii{0x20, 0x7e, 0};
  add_face(bold_typeface(), std::round(38 * scale * density), kAscii.data(), false);
  io.FontGlobalScale = 1 / density;
#if IMGUI_VERSION_NUM < 19200  // later versions upload glyphs by themselves
  io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  if (is_first) return;  // the renderer makes the first texture by itself
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

}  // namespace mullion::ui
