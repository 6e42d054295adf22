// ArgyllCMS's and DisplayCAL's .ti3, through Little CMS's IT8 parser.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "colour/lcms.h"
#include "colour/reading_formats.h"
#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

/// Without Argyll's blocks of free text, which the parser trips over, and without includes, which
/// would make it open other files. Lines keep their numbers.
std::string parsable(std::string_view text) {
  text = without_byte_order_mark(text);
  const char line_end = line_end_of(text);
  std::string kept;
  bool is_free_text = false;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text, line_end));
    is_free_text |= line.starts_with("BEGIN_ARGYLL_");
    if (!is_free_text && !ascii_lower(line).contains("include")) kept += line;
    is_free_text &= !line.starts_with("END_ARGYLL_");
    if (!kept.empty()) kept += '\n';
  }
  return kept;
}

class CgatsTables {
 public:
  CgatsTables(std::string_view text, std::string_view file) : file_(file) {
    const std::string kept = parsable(text);
    if (kept.empty()) throw Error("{}: it holds no table", file);  // Little CMS would abort
    sheet_.reset(
        cmsIT8LoadFromMem(context_.get(), kept.data(), static_cast<cmsUInt32Number>(kept.size())));
    if (!sheet_) {
      const std::string cause = context_.complaint();
      throw Error("{}: {}", file, trimmed(cause.substr(cause.starts_with(':') ? 1 : 0)));
    }
  }

  /// Selects the first table that has the field.
  [[nodiscard]] bool find(const char* field) {
    for (cmsUInt32Number table = 0; table < cmsIT8TableCount(sheet_.get()); ++table) {
      cmsIT8SetTable(sheet_.get(), table);
      if (cmsIT8FindDataFormat(sheet_.get(), field) >= 0) return true;
    }
    return false;
  }

  [[nodiscard]] std::string property(const char* name) const {
    const char* value = cmsIT8GetProperty(sheet_.get(), name);
    return value != nullptr ? value : "";
  }

  [[nodiscard]] std::vector<double> column(const char* field) const {
    const int place = cmsIT8FindDataFormat(sheet_.get(), field);
    if (place < 0) throw Error("{}: it has no {} column", file_, field);
    std::vector<double> values;
    const auto rows = static_cast<int>(cmsIT8GetPropertyDbl(sheet_.get(), "NUMBER_OF_SETS"));
    for (int row = 0; row < rows; ++row) {
      const char* cell = cmsIT8GetDataRowCol(sheet_.get(), row, place);
      const auto value = parse_number(cell != nullptr ? cell : "");
      if (!value || std::abs(*value) > kMaxLuminance)
        throw Error("{}: {} of patch {} is no number that it could be", file_, field, row + 1);
      values.push_back(*value);
    }
    return values;
  }

 private:
  std::string_view file_;
  LcmsContext context_;
  LcmsHandle<cmsIT8Free> sheet_;
};

/// In cd/m², where the file gives it.
std::optional<double> read_white_luminance(const CgatsTables& tables) {
  std::istringstream white(tables.property("LUMINANCE_XYZ_CDM2"));
  Pair x_and_y{};
  white >> x_and_y[0] >> x_and_y[1];
  if (!white || x_and_y[1] <= 0 || x_and_y[1] > kMaxLuminance) return std::nullopt;
  return x_and_y[1];
}

}  // namespace

Readings parse_cgats(std::string_view text, std::string_view file) {
  if (const std::string_view kind = trimmed(without_byte_order_mark(text)).substr(0, 4);
      kind == "CTI1" || kind == "CTI2")
    throw Error(
        "{}: this lists patches to measure; the readings are in the .ti3 that dispread writes",
        file);
  CgatsTables tables(text, file);
  if (!tables.find("XYZ_Y"))
    throw Error("{}: it has no XYZ readings; those are in the .ti3 that dispread writes", file);
  const bool is_normalized = ascii_lower(tables.property("NORMALIZED_TO_Y_100")) != "no";
  const double white_luminance = is_normalized ? read_white_luminance(tables).value_or(0) : 0;
  const double scale = white_luminance > 0 ? white_luminance / 100 : 1;
  Readings readings{.is_absolute = !is_normalized || white_luminance > 0,
                    .stated_white_luminance = white_luminance};
  constexpr std::array kCodes{"RGB_R", "RGB_G", "RGB_B"};
  constexpr std::array kColours{"XYZ_X", "XYZ_Y", "XYZ_Z"};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const std::vector<double> codes = tables.column(kCodes.at(channel));
    const std::vector<double> colours = tables.column(kColours.at(channel));
    readings.patches.resize(codes.size());
    for (std::size_t row = 0; row < codes.size(); ++row) {
      readings.patches[row].code[channel] = codes[row];
      readings.patches[row].xyz[channel] = colours[row] * scale;
    }
  }
  if (!tables.find("RGB_I")) return readings;
  for (const char* field : kCodes) {
    const std::vector<double> curve = tables.column(field);
    if (curve.size() < 2) throw Error("{}: its calibration curves have too few rows", file);
    for (std::size_t point = 0; point < kCardCurvePoints; ++point) {
      const double at = static_cast<double>(point) / (kCardCurvePoints - 1);
      readings.card_curves.push_back(std::clamp(interpolate(curve, at), 0.0, 1.0));
    }
  }
  return readings;
}

}  // namespace mullion
