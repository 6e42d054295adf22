#include "support/signature.h"

#include <charconv>

#include "support/error.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr std::string_view kPrefix = "Written by Mullion; payload of ";
constexpr std::size_t kHeaderBytes = 256;
constexpr std::size_t kMaxGapBytes = 8;
constexpr std::size_t kMaxFileBytes = 2048 * kMebibyte;  // above the PNG of the largest screen

bool has_valid_signature(std::string_view bytes, std::size_t signature_offset) {
  bytes.remove_prefix(signature_offset);
  std::size_t payload_size = 0;
  std::from_chars(bytes.data() + kPrefix.size(), bytes.data() + bytes.size(), payload_size);
  if (payload_size > bytes.size()) return false;
  const std::string expected = make_signature(bytes.substr(bytes.size() - payload_size));
  return bytes.starts_with(expected) &&
         bytes.size() <= expected.size() + kMaxGapBytes + payload_size;
}

}  // namespace

std::string make_signature(std::string_view payload) {
  return fmt::format("{}{} bytes, checksum {}", kPrefix, payload.size(), fingerprint(payload));
}

std::string sign_text(std::string_view text) {
  return fmt::format("# {}\n{}", make_signature(text), text);
}

bool is_replaceable(const Path& path, std::string_view unsigned_prefix) try {
  std::error_code error;
  if (!is_present(path)) return true;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  if (std::filesystem::is_empty(path, error)) return true;
  const std::string header = read_file_header(path, kHeaderBytes);
  if (!unsigned_prefix.empty() && header.starts_with(unsigned_prefix)) return true;
  const std::size_t offset = header.find(kPrefix);
  if (offset == std::string::npos) return false;
  const std::string bytes = read_file(path, kMaxFileBytes);
  return bytes.size() > offset + kPrefix.size() && has_valid_signature(bytes, offset);
} catch (const Error&) {
  return false;
}

void check_replaceable(const Path& path, std::string_view unsigned_prefix) {
  if (is_replaceable(path, unsigned_prefix)) return;
  throw Error("{} exists, and {}; rename or delete it", path.string(), kForeignFileReason);
}

}  // namespace mullion
