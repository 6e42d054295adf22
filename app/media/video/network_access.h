// Which protocols a URL may open, and the verification of their TLS certificates.
#pragma once

#include "media/video/ffmpeg.h"

namespace mullion {

/// Call before avformat_open_input(). Restricts `format` to network protocols. With `verifies_tls`,
/// every TLS connection, those of HLS segments and redirects included, is verified against the
/// system's authorities or the file in SSL_CERT_FILE, and one that cannot be verified is refused.
void configure_network_access(AVFormatContext& format, bool verifies_tls);

/// Discards FFmpeg's messages, which can hold URLs, except that it records TLS failures.
/// Idempotent.
void install_ffmpeg_log_handler();

/// Throws Error where TLS has failed on this thread since the last clear_tls_failure(). FFmpeg's
/// own status for that is a plain I/O error.
void check_tls_failure();
void clear_tls_failure();

}  // namespace mullion
