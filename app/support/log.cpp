#include "support/log.h"

#include <spdlog/async.h>
#include <spdlog/cfg/env.h>
#include <spdlog/sinks/dist_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <mutex>
#include <optional>

#include "support/redaction.h"
#include "support/text.h"
#include "support/user_folders.h"

namespace mullion::log {
namespace {

constexpr std::size_t kMostRecent = 16;
constexpr std::size_t kFileBytes = 5 * kMebibyte;
constexpr std::size_t kOlderFiles = 3;

spdlog::level::level_enum spdlog_level(Level level) {
  constexpr std::array kLevels{spdlog::level::trace, spdlog::level::info, spdlog::level::info,
                               spdlog::level::warn, spdlog::level::err};
  return kLevels.at(static_cast<std::size_t>(level));
}

struct State {
  std::shared_ptr<spdlog::logger> logger =
      spdlog::create_async_nb<spdlog::sinks::dist_sink_mt>("mullion");
  std::optional<Claim> file;
  std::mutex mutex;
  std::vector<Message> recent;

  State() {
    add(std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), "%T %^%l%$: %v");
    logger->flush_on(spdlog::level::info);  // the last words before a crash matter most
    spdlog::cfg::load_env_levels();
  }

  void add(const spdlog::sink_ptr& sink, const std::string& pattern) const {
    sink->set_pattern(pattern);
    static_cast<spdlog::sinks::dist_sink_mt&>(*logger->sinks().front()).add_sink(sink);
  }
};

State& state() {
  static State instance;
  return instance;
}

}  // namespace

void write(Level level, const std::string& text) {
  State& log = state();
  std::string shown = printable(redact_message(text));
  log.logger->log(spdlog_level(level), std::string_view(shown));
  if (level < Level::kInfo) return;
  const std::scoped_lock lock(log.mutex);
  if (log.recent.size() == kMostRecent) log.recent.erase(log.recent.begin());
  log.recent.push_back({level, std::move(shown)});
}

bool is_shown(Level level) {
  return state().logger->should_log(spdlog_level(level));
}

void keep_in_file() try {
  State& log = state();
  make_state_directory();
  const Claim& file = log.file.emplace(Claim::first_free(state_folder() / "mullion.log"));
  const auto sink =
      std::make_shared<spdlog::sinks::rotating_file_sink_mt>(file.path(), kFileBytes, kOlderFiles);
  sink->set_level(spdlog::level::info);
  log.add(sink, "%Y-%m-%d %T %l: %v");
} catch (const std::exception& cause) {
  warning("messages are not kept in a file: {}", cause.what());
}

std::vector<Message> take_recent() {
  const std::scoped_lock lock(state().mutex);
  return std::exchange(state().recent, {});
}

}  // namespace mullion::log
