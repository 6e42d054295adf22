#include "media/stills/metadata.h"

#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace mullion {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifMark = "Exif\0\0"sv;

/// Like substr, but empty beyond the end.
std::string_view slice(std::string_view bytes, std::size_t start,
                       std::size_t count = std::string_view::npos) {
  return bytes.substr(std::min(start, bytes.size()), count);
}

std::size_t number_in(std::string_view bytes, bool is_big_endian = true) {
  std::size_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    number =
        number << 8U | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  }
  return number;
}

/// EXIF is a TIFF file with no picture, so this reads both.
void read_tiff(std::string_view tiff, ImageMetadata& metadata) {
  constexpr std::size_t kOrientationTag = 274;
  constexpr std::size_t kProfileTag = 34675;
  constexpr std::array<Orientation, 8> kOrientations{{{false, false, false},
                                                      {false, true, false},
                                                      {false, true, true},
                                                      {false, false, true},
                                                      {true, false, false},
                                                      {true, true, false},
                                                      {true, true, true},
                                                      {true, false, true}}};
  if (tiff.starts_with(kExifMark)) tiff.remove_prefix(kExifMark.size());
  const auto number = [&](std::size_t at, std::size_t bytes) {
    return number_in(slice(tiff, at, bytes), tiff.starts_with("MM"));
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t index = 0; index < number(directory, 2); ++index) {
    const std::size_t entry = directory + 2 + 12 * index;
    if (number(entry, 2) == kOrientationTag && number(entry + 8, 2) - 1 < kOrientations.size()) {
      metadata.orientation = kOrientations.at(number(entry + 8, 2) - 1);
    } else if (number(entry, 2) == kProfileTag) {
      metadata.colour.icc_profile = slice(tiff, number(entry + 8, 4), number(entry + 4, 4));
    }
  }
}

void read_jpeg(std::string_view file, ImageMetadata& metadata) {
  constexpr std::string_view kProfileMark = "ICC_PROFILE\0"sv;
  std::map<std::size_t, std::string_view> profile_parts;
  // Segments follow each other up to the start of the scan.
  for (std::size_t at = 2; slice(file, at, 1) == "\xff" && slice(file, at + 1, 1) != "\xda";) {
    const std::size_t length = number_in(slice(file, at + 2, 2));
    const std::string_view body = slice(slice(file, at + 2, length), 2);
    if (body.starts_with(kExifMark)) read_tiff(body, metadata);
    if (body.starts_with(kProfileMark))
      profile_parts[number_in(slice(body, 12, 1))] = slice(body, 14);
    at += 2 + length;
  }
  if (!profile_parts.empty()) metadata.colour.icc_profile.clear();
  for (const auto& [number, part] : profile_parts) metadata.colour.icc_profile += part;
}

std::string inflate_profile(std::string_view packed) {
  std::string profile(8 * kMebibyte, '\0');
  const int size = stbi_zlib_decode_buffer(profile.data(), static_cast<int>(profile.size()),
                                           packed.data(), static_cast<int>(packed.size()));
  return profile.substr(0, static_cast<std::size_t>(std::max(size, 0)));
}

void read_png(std::string_view file, ImageMetadata& metadata) {
  ColourTags& colour = metadata.colour;
  bool says_srgb = false;
  for (std::size_t at = 8; at < file.size();) {
    const std::string_view type = slice(file, at + 4, 4);
    const std::string_view body = slice(file, at + 8, number_in(slice(file, at, 4)));
    const auto fraction = [body](std::size_t index) {
      return static_cast<double>(number_in(slice(body, 4 * index, 4))) / 1e5;
    };
    says_srgb |= type == "sRGB";
    if (type == "eXIf") read_tiff(body, metadata);
    if (type == "iCCP") colour.icc_profile = inflate_profile(slice(body, body.find('\0') + 2));
    // Many programs write a gamma of 2.2 to mean sRGB.
    if (type == "gAMA" && fraction(0) > 0 && std::abs(1 / fraction(0) - 2.2) > 0.03)
      colour.gamma = 1 / fraction(0);
    if (type == "cHRM")
      std::ranges::generate(colour.chromaticities.emplace(),
                            [&, index = 0U]() mutable { return fraction(index++); });
    at += 12 + body.size();
  }
  if (says_srgb && colour.icc_profile.empty()) colour = {};
}

void read_webp(std::string_view file, ImageMetadata& metadata) {
  for (std::size_t at = 12; at < file.size();) {
    const std::string_view body = slice(file, at + 8, number_in(slice(file, at + 4, 4), false));
    if (slice(file, at, 4) == "ICCP") metadata.colour.icc_profile = body;
    if (slice(file, at, 4) == "EXIF") read_tiff(body, metadata);
    at += 8 + body.size() + body.size() % 2;
  }
}

}  // namespace

ImageMetadata read_metadata(std::string_view file) {
  ImageMetadata metadata;
  if (file.starts_with("\xff\xd8")) read_jpeg(file, metadata);
  if (file.starts_with("\x89PNG")) read_png(file, metadata);
  if (file.starts_with("RIFF")) read_webp(file, metadata);
  if (file.starts_with("II*") || file.starts_with("MM\0*"sv)) read_tiff(file, metadata);
  return metadata;
}

}  // namespace mullion
