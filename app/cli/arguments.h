// The command line, parsed, and the subcommands that take it. Each returns an exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/content.h"
#include "engine/node_status.h"
#include "remote/remote.h"
#include "render/backend.h"
#include "wall/document.h"

namespace mullion::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;
inline constexpr int kWrongUsage = 2;

struct WallArguments {
  std::string file;
  std::string grid;
  std::string screen_size;
  std::vector<std::string> assignments;
  BackendChoice backend = BackendChoice::kAuto;
  std::string node;
};

struct RemoteArguments {
  std::string http;
  std::string token_file;
  std::string osc;
  std::vector<std::string> osc_senders;
  std::string lead;
  std::string follow;
};

struct NetworkOptions {
  remote::RemoteOptions remote;
  Role role = Role::kAlone;
  remote::Endpoint leader;  // where it listens
};

struct PlayArguments {
  std::vector<std::string> content;
  WallArguments wall;
  RemoteArguments remote;
  std::string log;
  std::optional<std::int64_t> frames;
  bool demo = false;
  bool show = false;
  bool headless = false;
  bool uncapped = false;
  bool skips_tls_verification = false;
};

struct RenderArguments {
  std::string content;
  WallArguments wall;
  std::int64_t frame = 0;
  std::string out;
  bool skips_tls_verification = false;
};

struct ReportArguments {
  std::vector<std::string> logs;
  std::string html;
};

struct MatchArguments {
  std::string wall;
  std::string html;
};

struct CollectArguments {
  std::string wall;
  std::string out;
};

struct ExportArguments {
  WallArguments wall;
  std::string out;
  int size = 65;
};

/// Small enough that all four outputs fit on one monitor, and any CPU keeps up.
[[nodiscard]] Wall demo_wall(bool simulates_panels = false);

// These throw UsageError for a wrong option, and Error for a wrong file.
[[nodiscard]] Document open_wall(const WallArguments& arguments,
                                 const Wall& by_default = demo_wall());
[[nodiscard]] Content parse_content(const std::vector<std::string>& arguments);
/// Applies --set.
[[nodiscard]] Document adjusted(Document document, const WallArguments& arguments);
[[nodiscard]] NetworkOptions network_options(const RemoteArguments& arguments);

/// The options that a show at login takes over from this run, apart from its wall and content.
[[nodiscard]] std::vector<std::string> lasting_options(const PlayArguments& arguments);

int play(const PlayArguments& arguments);
int autostart(const PlayArguments& arguments, bool turns_off);
int collect_files(const CollectArguments& arguments);
int render(const RenderArguments& arguments);
int report(const ReportArguments& arguments);
int match(const MatchArguments& arguments);
int export_luts(const ExportArguments& arguments);
int bench(const WallArguments& arguments);
int check(const WallArguments& arguments);

}  // namespace mullion::cli
