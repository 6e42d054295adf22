// Messages for the user. They go to standard error through spdlog, and the panel shows them too.
// URLs are redacted. Any thread may log, and never waits for the terminal. SPDLOG_LEVEL sets the
// detail.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace mullion::log {

enum class Level : std::uint8_t { kTrace, kDetail, kInfo, kWarning, kError };

struct Message {
  Level level;
  std::string text;
};

void write(Level level, const std::string& text);
[[nodiscard]] bool is_shown(Level level);

/// From now on, messages also go to mullion.log in the state folder, which rotates. Where they
/// cannot, that is a warning.
void keep_in_file();

/// The latest messages of level kInfo and above that no one has taken yet.
[[nodiscard]] std::vector<Message> take_recent();

template <Level Severity>
struct Writer {
  template <typename... Args>
  void operator()(fmt::format_string<Args...> format, Args&&... args) const {
    if (Severity == Level::kTrace && !is_shown(Severity)) return;
    write(Severity, fmt::format(format, std::forward<Args>(args)...));
  }
};

inline constexpr Writer<Level::kTrace> trace;
inline constexpr Writer<Level::kDetail> detail;  // for the terminal alone
inline constexpr Writer<Level::kInfo> info;
inline constexpr Writer<Level::kWarning> warning;
inline constexpr Writer<Level::kError> error;

}  // namespace mullion::log
