#include "remote/token.h"

#include <algorithm>
#include <random>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion::remote {

std::string read_token(const Path& file) {
  const std::string text = read_text_file(file, kMebibyte);
  const std::string_view token = trimmed(without_byte_order_mark(text));
  const auto fits_a_header = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token.size() < 16 || token.size() > 256 || !std::ranges::all_of(token, fits_a_header))
    throw Error("{}: a token is one word of 16 to 256 ASCII characters", file.string());
  return std::string(token);
}

std::string read_or_make_token(const Path& file) {
  if (!is_present(file)) {
    // 100 bits, in letters that are hard to mistake when typed on a phone.
    constexpr std::string_view kLetters = "23456789abcdefghijkmnpqrstuvwxyz";
    std::random_device random("/dev/urandom");
    std::string token(20, ' ');
    std::ranges::generate(token, [&] { return kLetters[random() % kLetters.size()]; });
    AtomicFileWriter(file, 0600).write(token + '\n');
    log::info("Made a new token in {}", file.string());
  }
  return read_token(file);
}

bool is_same_secret(std::string_view shown, std::string_view token) {
  if (shown.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < token.size(); ++at) difference |= shown[at] ^ token[at];
  return difference == 0;
}

}  // namespace mullion::remote
