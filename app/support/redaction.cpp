#include "support/redaction.h"

#include <algorithm>
#include <array>
#include <vector>

#include "support/text.h"

namespace mullion {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSchemeCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+";
constexpr std::string_view kHostCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";

struct UrlStart {
  std::size_t scheme = kNotFound;
  std::size_t authority = kNotFound;
};

/// A network scheme also counts with one slash, which is what a URL keeps as part of a normalized
/// path.
UrlStart find_url(std::string_view text) {
  constexpr auto kNetworkSchemes = std::to_array<std::string_view>(
      {"http", "rtsp", "rtmp", "rtp", "srt", "rist", "udp", "tcp", "tls", "ftp", "sftp"});
  for (std::size_t colon = text.find(":/"); colon != kNotFound;
       colon = text.find(":/", colon + 1)) {
    const std::size_t begin = text.substr(0, colon).find_last_not_of(kSchemeCharacters) + 1;
    const std::string scheme = ascii_lower(text.substr(begin, colon - begin));
    if (text.substr(colon).starts_with("://")) return {begin, colon + 3};
    if (std::ranges::any_of(kNetworkSchemes, [&](auto name) { return scheme.starts_with(name); }))
      return {begin, colon + 2};
  }
  return {};
}

bool is_host_and_port(std::string_view text) {
  const std::size_t host_end = text.starts_with('[')
                                   ? text.find(']') + 1
                                   : std::min(text.find_first_not_of(kHostCharacters), text.size());
  const std::string_view port = text.substr(host_end);
  return port.empty() || (port.starts_with(':') && port.size() <= 6 &&
                          port.find_first_not_of(kDigits, 1) == kNotFound);
}

/// `rest` is all that follows the scheme's slashes.
std::string redact_after_scheme(std::string_view rest) {
  if (const std::size_t at = rest.rfind('@'); at != kNotFound) {
    // An @ after one of these may end a password or lie in a key, so neither side is safe to show.
    if (rest.find_first_of("/?#") < at) return std::string(kEllipsis);
    rest.remove_prefix(at + 1);
  }
  const std::string_view host = rest.substr(0, rest.find_first_of("/?#"));
  if (!is_host_and_port(host)) return std::string(kEllipsis);
  return rest.size() <= host.size() + 1 ? std::string(rest)
                                        : std::string(host).append("/").append(kEllipsis);
}

/// Returns the length of the URL's part that starts `rest`. `preceding_character` precedes its
/// scheme.
std::size_t get_url_length(std::string_view rest, char preceding_character) {
  rest = rest.substr(0, rest.find('\n'));
  const std::string_view until_next_url = rest.substr(0, find_url(rest).scheme);
  // A password may hold spaces, and so may anything in quotes.
  const std::size_t last_at = until_next_url.rfind('@');
  const bool is_quoted = preceding_character == '"' || preceding_character == '\'';
  const std::size_t closing_quote = is_quoted ? rest.find(preceding_character, last_at + 1) : 0;
  const std::size_t minimum_length =
      std::max(last_at != kNotFound ? last_at : 0, closing_quote != kNotFound ? closing_quote : 0);
  const std::string_view url = rest.substr(0, rest.find_first_of(" \t", minimum_length));
  const std::size_t length = url.find_last_not_of("\"',:;)]") + 1;
  // The bracket that closes an IPv6 address is not punctuation.
  return url.starts_with('[') && url.find(']') == length ? length + 1 : length;
}

/// Hides the password of any "user:password@host", which is what remains of a URL whose scheme is
/// missing or mistyped.
std::string redact_user_information(std::string_view text) {
  std::string redacted;
  while (!text.empty()) {
    const std::string_view token =
        text.substr(0, std::min(text.find_first_of(" \n/"), text.size() - 1) + 1);
    const std::size_t colon = token.find(':');
    const std::size_t at = token.rfind('@');
    if (at != kNotFound && colon < at) {
      redacted.append(token.substr(0, colon + 1)).append(kEllipsis).append(token.substr(at));
    } else {
      redacted.append(token);
    }
    text.remove_prefix(token.size());
  }
  return redacted;
}

std::vector<std::string>& get_registered_values() {
  static std::vector<std::string> values;
  return values;
}

}  // namespace

void register_sensitive_value(std::string_view value) {
  const UrlStart url = find_url(value);
  if (url.scheme != kNotFound) get_registered_values().emplace_back(value.substr(url.scheme));
}

std::string redact_value(std::string_view value) {
  const std::size_t authority = find_url(value).authority;
  if (authority == kNotFound) return redact_user_information(value);
  return std::string(value.substr(0, authority)) + redact_after_scheme(value.substr(authority));
}

std::string redact_message(std::string_view original) {
  std::string text(original);
  for (const std::string& value : get_registered_values()) {
    const std::string replacement = redact_value(value);
    for (std::size_t offset = 0; (offset = text.find(value, offset)) != kNotFound;
         offset += replacement.size())
      text.replace(offset, value.size(), replacement);
  }
  std::string_view message = text;
  std::string redacted;
  for (UrlStart url = find_url(message); url.authority != kNotFound; url = find_url(message)) {
    const char preceding_character = url.scheme > 0 ? message[url.scheme - 1] : ' ';
    redacted.append(message.substr(0, url.authority));
    message.remove_prefix(url.authority);
    const std::size_t length = get_url_length(message, preceding_character);
    redacted += redact_after_scheme(message.substr(0, length));
    message.remove_prefix(length);
  }
  return redact_user_information(redacted.append(message));
}

}  // namespace mullion
