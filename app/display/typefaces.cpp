#include "display/typefaces.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace embedded {
std::string_view regular_font();
std::string_view bold_font();
}  // namespace embedded

namespace {

/// Most suitable first.
std::span<FcPattern*> system_fonts() {
  static const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> fonts(
      [] {
        const auto* query = reinterpret_cast<const FcChar8*>("sans-serif:outline=true:color=false");
        const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(FcNameParse(query),
                                                                              FcPatternDestroy);
        FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
        FcDefaultSubstitute(pattern.get());
        FcResult result{};
        return FcFontSort(nullptr, pattern.get(), FcTrue, nullptr, &result);
      }(),
      FcFontSetDestroy);
  return fonts ? std::span(fonts->fonts, static_cast<std::size_t>(fonts->nfont))
               : std::span<FcPattern*>();
}

using Face = std::unique_ptr<FT_FaceRec, decltype(&FT_Done_Face)>;

/// A face with that letter's picture loaded, or null.
Face render_letter(FT_Library library, unsigned letter, int size) {
  const auto open = [library](const Typeface& typeface) {
    FT_Face face = nullptr;
    FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(typeface.bytes.data()),
                       std::ssize(typeface.bytes), typeface.index, &face);
    return Face(face, FT_Done_Face);
  };
  Face face = open(bold_typeface());
  if (FT_Get_Char_Index(face.get(), letter) == 0)
    face = open(typeface_with(letter).value_or(bold_typeface()));
  if (face && (FT_Set_Pixel_Sizes(face.get(), 0, static_cast<unsigned>(size)) != 0 ||
               FT_Load_Char(face.get(), letter, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)) {
    face.reset();
  }
  return face;
}

void draw_glyph(const FT_GlyphSlotRec& glyph, int pen, int baseline, Image& label) {
  const FT_Bitmap& bitmap = glyph.bitmap;
  for (int row = 0; std::cmp_less(row, bitmap.rows); ++row) {
    for (int column = 0; std::cmp_less(column, bitmap.width); ++column) {
      const int x = pen + glyph.bitmap_left + column;
      const int y = baseline - glyph.bitmap_top + row;
      if (x < 0 || y < 0 || x >= label.size().width || y >= label.size().height) continue;
      const unsigned ink = bitmap.buffer[row * bitmap.pitch + column];
      label.row(y)[x] = std::max(label.row(y)[x], rgba8(ink, ink, ink));
    }
  }
}

}  // namespace

Typeface regular_typeface() {
  return {embedded::regular_font()};
}

Typeface bold_typeface() {
  return {embedded::bold_font()};
}

std::optional<Typeface> typeface_with(unsigned letter) {
  static std::map<Path, std::string> files;
  for (const FcPattern* font : system_fonts()) {
    FcCharSet* letters = nullptr;
    FcChar8* file = nullptr;
    int index = 0;
    FcBool is_outline = FcFalse;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &letters);
    FcPatternGetString(font, FC_FILE, 0, &file);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    FcPatternGetBool(font, FC_OUTLINE, 0, &is_outline);
    if (file == nullptr || is_outline == FcFalse || FcCharSetHasChar(letters, letter) == FcFalse)
      continue;
    const Path path = reinterpret_cast<const char*>(file);
    try {
      if (!files.contains(path)) files[path] = read_file(path, 64 * kMebibyte);
      return Typeface{files[path], index};
    } catch (const Error& error) {
      log::detail("a font is passed over: {}", error.what());
    }
  }
  return std::nullopt;
}

Image make_label(const std::string& text, int height) {
  constexpr std::size_t kMostLetters = 40;
  FT_Library handle = nullptr;
  if (FT_Init_FreeType(&handle) != 0) throw Error("FreeType cannot start");
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library(handle,
                                                                             FT_Done_FreeType);
  std::vector<Face> letters;
  int width = height / 2;
  const auto advance = [](const Face& face) {
    return static_cast<int>(face->glyph->advance.x / 64);
  };
  for (const wchar_t letter : code_points_of(text).value_or(L"?").substr(0, kMostLetters)) {
    if (Face face = render_letter(handle, static_cast<unsigned>(letter), height * 2 / 3))
      width += advance(letters.emplace_back(std::move(face)));
  }
  Image label({width, height});
  std::ranges::fill(label.pixels(), rgba8(20, 20, 20));
  int pen = height / 4;
  for (const Face& face : letters) {
    draw_glyph(*face->glyph, pen, height * 3 / 4, label);
    pen += advance(face);
  }
  return label;
}

}  // namespace mullion
