#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <map>
#include <span>

#include "cli/arguments.h"
#include "cli/manual.h"
#include "colour/cube.h"
#include "support/error.h"
#include "support/log.h"
#include "support/version.h"

namespace mullion::cli {
namespace {

/// CLI11's own message for a range would print the largest 64-bit number.
CLI::Validator at_least(std::int64_t least) {
  return {[least](const std::string& text) {
            std::int64_t number = 0;
            const bool is_whole = CLI::detail::lexical_cast(text, number);
            return is_whole && number >= least
                       ? ""
                       : fmt::format("takes a whole number from {}, not {}", least, text);
          },
          ""};
}

constexpr const char* kWallGroup = "Wall options";

CLI::Option* add_wall_file(CLI::App& command, WallArguments& wall) {
  return command.add_option("--wall", wall.file, "The wall file")
      ->type_name("FILE.toml")
      ->group(kWallGroup);
}

void add_wall_options(CLI::App& command, WallArguments& wall) {
  CLI::Option* file = add_wall_file(command, wall);
  command.add_option("--grid", wall.grid, "Columns by rows of screens, named 1, 2, ...")
      ->type_name("2x2")
      ->excludes(file)
      ->group(kWallGroup);
  command.add_option("--screen-size", wall.screen_size, "The resolution of the grid's screens")
      ->type_name("1920x1080")
      ->excludes(file)
      ->group(kWallGroup);
  command.add_option("--set", wall.assignments, "Change a value; SCREEN is a name, all or wall")
      ->type_name("SCREEN.KEY=VALUE")
      ->allow_extra_args(false)
      ->group(kWallGroup);
}

void add_backend_option(CLI::App& command, WallArguments& wall) {
  static const std::map<std::string, BackendChoice> choices{
      {"auto", BackendChoice::kAuto}, {"cuda", BackendChoice::kCuda}, {"cpu", BackendChoice::kCpu}};
  command
      .add_option_function<std::string>(
          "--backend", [&wall](const std::string& name) { wall.backend = choices.at(name); },
          "auto uses CUDA where it can run, and else the CPU")
      ->transform(CLI::IsMember({"auto", "cuda", "cpu"}, CLI::ignore_case).description(""))
      ->type_name("auto|cuda|cpu")
      ->group(kWallGroup);
}

CLI::Option* add_node_option(CLI::App& command, WallArguments& wall) {
  return command.add_option("--node", wall.node, "Only the screens that name this node")
      ->type_name("NAME")
      ->group(kWallGroup);
}

void add_tls_option(CLI::App& command, bool& skips_verification) {
  command.add_flag("--tls-no-verify", skips_verification,
                   "Play a URL without verifying its TLS certificate");
}

void add_remote_options(CLI::App& command, RemoteArguments& remote) {
  const auto add = [&](const char* name, auto& value, const char* form, const char* help) {
    return command.add_option(name, value, help)->type_name(form)->group("Remote control");
  };
  add("--http", remote.http, "[ADDRESS:]PORT",
      "Serve the API and a page for phones; on loopback by default");
  add("--token-file", remote.token_file, "FILE",
      "The token for HTTP; a file that is missing is made");
  CLI::Option* osc =
      add("--osc", remote.osc, "[ADDRESS:]PORT", "Take OSC over UDP; on loopback by default");
  add("--osc-allow", remote.osc_senders, "ADDRESS[/BITS]", "Who may send OSC, besides this machine")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->needs(osc);
}

/// What playing now and playing at login have in common.
void add_show_options(CLI::App& command, PlayArguments& play) {
  command.add_option("CONTENT", play.content,
                     "Videos, images and folders; or - for standard input, a URL, or pattern:NAME");
  command
      .add_option("--log", play.log, "Record frame times; an existing file is never overwritten")
      ->type_name("FILE.csv");
  add_tls_option(command, play.skips_tls_verification);
  add_backend_option(command, play.wall);
  add_remote_options(command, play.remote);
  CLI::Option* node = add_node_option(command, play.wall);
  const std::string group = "Several nodes";
  CLI::Option* lead =
      command
          .add_option("--lead", play.remote.lead, "Lead the other nodes; this is an HTTP port too")
          ->type_name("[ADDRESS:]PORT")
          ->group(group);
  command
      .add_option("--follow", play.remote.follow,
                  "Take the time, the wall and the transport from that leader")
      ->type_name("HOST:PORT")
      ->needs(node)
      ->excludes(lead)
      ->group(group);
}

void add_play_options(CLI::App& app, PlayArguments& play) {
  app.add_option_function<std::int64_t>(
         "--frames", [&play](std::int64_t count) { play.frames = count; },
         "Stop after this many output frames")
      ->type_name("N")
      ->check(at_least(1));
  CLI::Option* show =
      app.add_flag("--show", play.show, "Only the outputs, with no panel; Esc quits");
  app.add_flag("--headless", play.headless, "Run with no display, then print statistics")
      ->excludes(show);
  app.add_flag("--uncapped", play.uncapped, "Lift vsync and pacing");
  add_wall_options(app, play.wall);
  app.add_flag("--demo", play.demo, "The demo's wall, in place of the last one")
      ->excludes("--wall")
      ->group(kWallGroup);
  add_show_options(app, play);
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Makes several screens or projectors look like one picture.", "mullion");
  app.set_version_flag("--version", fmt::format("Mullion {}", version()));
  app.require_subcommand(0, 1);
  PlayArguments playing;
  add_play_options(app, playing);

  RenderArguments rendering;
  CLI::App& render_command =
      *app.add_subcommand("render", "Write each screen's signal as a PNG file");
  render_command
      .add_option("CONTENT", rendering.content, "A video, an image, a folder, or pattern:NAME")
      ->required();
  render_command.add_option("--out", rendering.out, "The folder for NAME.png")
      ->type_name("DIR")
      ->required();
  render_command.add_option("--frame", rendering.frame, "The content's frame, from 0")
      ->type_name("N")
      ->check(at_least(0));
  add_tls_option(render_command, rendering.skips_tls_verification);
  add_wall_options(render_command, rendering.wall);
  add_backend_option(render_command, rendering.wall);
  add_node_option(render_command, rendering.wall);

  ReportArguments reporting;
  CLI::App& report_command = *app.add_subcommand("report", "Summarise and compare frame-time logs");
  report_command.add_option("LOG.csv", reporting.logs, "The logs")->required();
  report_command.add_option("--html", reporting.html, "Also write a page with plots")
      ->type_name("FILE");

  MatchArguments matching;
  CLI::App& match_command =
      *app.add_subcommand("match", "Match the screens from their readings, and save the result");
  match_command.add_option("WALL.toml", matching.wall, "The wall file, which is updated")
      ->required();
  match_command.add_option("--html", matching.html, "Also write the report as a page")
      ->type_name("FILE");

  ExportArguments exporting;
  CLI::App& export_command =
      *app.add_subcommand("export", "Write each screen's colour correction as a .cube file");
  export_command.add_option("--out", exporting.out, "The folder for NAME.cube")
      ->type_name("DIR")
      ->required();
  export_command.add_option("--size", exporting.size, "Nodes a side")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(2, kMaxCubeSide).description(""));
  add_wall_options(export_command, exporting.wall);

  WallArguments timed_wall;
  CLI::App& bench_command =
      *app.add_subcommand("bench", "Time this machine on a wall; by default, four 4K screens");
  add_wall_options(bench_command, timed_wall);
  add_backend_option(bench_command, timed_wall);

  WallArguments checked_wall;
  CLI::App& check_command =
      *app.add_subcommand("check", "Describe this machine, and check a wall file");
  check_command.add_option("WALL.toml", checked_wall.file, "The wall file");
  add_node_option(check_command, checked_wall);

  CollectArguments collecting;
  CLI::App& collect_command =
      *app.add_subcommand("collect", "Copy a wall and all its files into one folder");
  collect_command.add_option("WALL.toml", collecting.wall, "The wall file")->required();
  collect_command.add_option("--out", collecting.out, "A new or empty folder")
      ->type_name("DIR")
      ->required();

  PlayArguments at_login;
  bool turns_off = false;
  CLI::App& autostart_command =
      *app.add_subcommand("autostart", "Show a wall at every login; by default, the last one");
  autostart_command.add_flag("--off", turns_off,
                             "Remove the units of all nodes, or that of --node");
  add_wall_file(autostart_command, at_login.wall);
  add_show_options(autostart_command, at_login);

  std::string generated;  // for the build
  app.add_option("--generate", generated)
      ->check(CLI::IsMember({"mullion.1", "mullion.bash"}))
      ->group("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == kSuccess) return app.exit(error);  // --help or --version
    throw UsageError("{}; see --help", error.what());
  }
  if (!generated.empty()) {
    fmt::print("{}", generated == "mullion.1" ? man_page(app) : bash_completion(app));
    return kSuccess;
  }
  if (app.get_subcommands().empty()) return play(playing);
  if (!app.parse_order().empty()) {
    throw UsageError("the subcommand comes first: mullion {} ...",
                     app.get_subcommands().front()->get_name());
  }
  if (render_command) return render(rendering);
  if (match_command) return match(matching);
  if (bench_command) return bench(timed_wall);
  if (export_command) return export_luts(exporting);
  if (collect_command) return collect_files(collecting);
  if (autostart_command) return autostart(at_login, turns_off);
  return report_command ? report(reporting) : check(checked_wall);
}

}  // namespace

int run(int argc, const char* const* argv) {
  for (const char* argument : std::span(argv, static_cast<std::size_t>(argc)))
    register_sensitive_value(argument);
  try {
    return parse_and_run(argc, argv);
  } catch (const UsageError& error) {
    log::error("{}", error.what());
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    log::error("out of memory");
  } catch (const std::exception& error) {
    log::error("{}", error.what());
  }
  return kFailure;
}

}  // namespace mullion::cli
