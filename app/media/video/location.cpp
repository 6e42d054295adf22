#include "media/video/location.h"

#include "media/video/ffmpeg.h"
#include "support/files.h"
#include "support/redaction.h"

namespace mullion {

Location Location::of(const std::string& text) {
  std::error_code absent;
  if (text == "-" || std::filesystem::is_fifo(text, absent)) return {Kind::kPipe, text};
  if (is_present(text)) return {Kind::kFile, text};
  const std::size_t scheme_end = text.find("://");
  if (scheme_end != std::string::npos && scheme_end < text.find('/')) return {Kind::kUrl, text};
  return {av_filename_number_test(text.c_str()) != 0 ? Kind::kSequence : Kind::kFile, text};
}

std::string Location::shown() const {
  if (text == "-") return "standard input";
  return redact_value(text);
}

}  // namespace mullion
