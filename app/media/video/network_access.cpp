#include "media/video/network_access.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/error.h"

namespace mullion {
namespace {

constexpr std::string_view kNonTlsProtocols =
    "http,tcp,udp,rtp,srtp,rtmp,srt,rist,crypto,httpproxy";

thread_local const char* tls_failure = nullptr;

std::string list_all_protocols() {
  return std::string(kNonTlsProtocols) + ",https,tls,rtmps";
}

/// Demuxers pass few options on to the connections that they open, and tls_verify is not among
/// them.
int open_verified(AVFormatContext* format, AVIOContext** connection, const char* url, int flags,
                  AVDictionary** given_options) {
  AVDictionary* options = nullptr;
  if (given_options != nullptr) av_dict_copy(&options, *given_options, 0);
  av_dict_set(&options, "protocol_whitelist", list_all_protocols().c_str(), 0);
  av_dict_set(&options, "tls_verify", "1", 0);
  av_dict_set(&options, "ca_file", std::getenv("SSL_CERT_FILE"), 0);
  const int status = avio_open2(connection, url, flags, &format->interrupt_callback, &options);
  av_dict_free(&options);
  return status;
}

void record_tls_failure(void* /*context*/, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR) return;
  std::array<char, 128> buffer{};
  std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
  const std::string_view message(buffer.data());
  if (std::string_view(format).contains("certificate")) {
    tls_failure = message.contains("hostname")
                      ? "its TLS certificate is for another host name"
                      : "its TLS certificate is untrusted or has expired (a private authority goes "
                        "in the file that SSL_CERT_FILE names)";
  } else if (message.starts_with("Protocol 'tls' not") ||
             message.starts_with("Protocol 'https' not")) {
    tls_failure = "FFmpeg cannot verify TLS certificates for this kind of stream";
  }
}

}  // namespace

void configure_network_access(AVFormatContext& format, bool verifies_tls) {
  // RTSP and DASH open connections without io_open. Those get the context's list, which has no TLS.
  const std::string protocols = verifies_tls ? std::string(kNonTlsProtocols) : list_all_protocols();
  av_opt_set(&format, "protocol_whitelist", protocols.c_str(), 0);
  if (verifies_tls) format.io_open = open_verified;
}

void install_ffmpeg_log_handler() {
  [[maybe_unused]] static const bool is_installed = (av_log_set_callback(record_tls_failure), true);
}

void check_tls_failure() {
  if (tls_failure != nullptr)
    throw Error("{}; --tls-no-verify plays it without verification", tls_failure);
}

void clear_tls_failure() {
  tls_failure = nullptr;
}

}  // namespace mullion
