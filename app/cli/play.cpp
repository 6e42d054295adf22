#include <GLFW/glfw3.h>

#include "cli/arguments.h"
#include "cli/chores.h"
#include "engine/session.h"
#include "nodes/network_clock.h"
#include "service/supervisor.h"
#include "support/error.h"
#include "support/heap.h"
#include "support/log.h"
#include "telemetry/report.h"
#include "ui/panel.h"
#include "wall/memory.h"

namespace mullion::cli {
namespace {

using namespace std::chrono_literals;

/// The wall that was asked for, or else the last one, or else the demo's.
Document choose_wall(const PlayArguments& arguments) {
  const WallArguments& wall = arguments.wall;
  const bool reopens = wall.file.empty() && wall.grid.empty() && wall.screen_size.empty() &&
                       !arguments.demo && !arguments.headless;
  const Path file = reopens ? last_wall() : Path(wall.file);
  const auto open = [&]() -> std::optional<Document> {
    try {
      return Document::open(file);
    } catch (const Error& error) {
      if (arguments.show) return last_good_version_of(file, error);
      if (!reopens) throw;
      log::warning("the last wall cannot be opened: {}", error.what());
      return std::nullopt;
    }
  };
  if (auto document = file.empty() ? std::nullopt : open())
    return adjusted(*std::move(document), wall);
  const bool is_trial = arguments.content.empty() && !arguments.show && !arguments.headless;
  return open_wall(wall, demo_wall(is_trial));
}

/// Returns whether the user has asked for the panel.
bool run_outputs(Session& session, Chores& chores) {
  Controls& controls = session.controls();
  while (chores()) {
    for (const KeyPress& press : session.take_output_keys()) {
      if (press.key == GLFW_KEY_F2) return true;
      if (press.key == GLFW_KEY_ESCAPE || press == KeyPress{GLFW_KEY_Q, GLFW_MOD_CONTROL})
        return false;
      if (press == KeyPress{GLFW_KEY_C, 0}) session.toggle_backend();
      if (press == KeyPress{GLFW_KEY_SPACE, 0}) controls.paused = !controls.paused;
      if (press == KeyPress{GLFW_KEY_I, 0})
        controls.overlays.identifies = !controls.overlays.identifies;
    }
    controls.shows_outputs = true;  // a window that could not be opened is tried again
    session.update();
    Display::handle_events(session.outputs().is_open() ? chores.rest() : 2s);
  }
  return false;
}

void run_headless(Session& session, Chores& chores) {
  while (chores()) {
    session.update();
    std::this_thread::sleep_for(chores.rest());
  }
}

void keep_unsaved_edits(Session& session) {
  const Document& document = session.document();
  session.autosave().flush(document);
  if (!document.has_unsaved_edits()) return;
  if (const Path* copy = session.autosave().find_copy(document)) {
    log::warning("the wall has unsaved changes, which {} keeps for the next start", copy->string());
  } else {
    log::error("the wall's latest unsaved changes are lost: {} cannot be written",
               state_folder().string());
  }
}

void print_statistics(const Session& session) {
  const RecordedRun run{"This run", session.engine().history().latest(),
                        SetupFile{session.setup()}};
  if (run.frames.empty()) return;
  if (session.status().frames > std::ssize(run.frames)) {
    fmt::print("The last {} of {} frames:\n", run.frames.size(), session.status().frames);
  }
  fmt::print("{}", to_text(make_report({&run, 1})));
}

}  // namespace

int play(const PlayArguments& arguments) {
  keep_frames_off_the_heap();
  nodes::prepare_for_clocks();
  const NetworkOptions network = network_options(arguments.remote);
  log::keep_in_file();
  Document document = choose_wall(arguments);
  try {
    check_node(document.wall(), arguments.wall.node);
  } catch (const Error& error) {
    if (network.role == Role::kAlone) throw;
    log::warning("{}", error.what());  // the leader's panel may yet give it some
  }
  const bool is_steered = network.remote.http || network.remote.osc || network.role != Role::kAlone;
  Controls controls{.content = arguments.content.empty()
                                   ? std::nullopt
                                   : std::optional(parse_content(arguments.content)),
                    .uncapped = arguments.uncapped,
                    .shows_outputs = arguments.show};
  std::optional<Display> display;
  try {
    if (!arguments.headless) display.emplace();
  } catch (const Error& error) {
    throw Error("{}; --headless runs without one", error.what());
  }
  catch_interrupts();
  Session session(std::move(document), std::move(controls),
                  {.display = display ? &*display : nullptr,
                   .has_panel = display && !arguments.show,
                   .backend = arguments.wall.backend,
                   .frame_limit = arguments.frames,
                   .log = arguments.log,
                   .resumes_edits = arguments.show || (arguments.headless && is_steered) ||
                                    network.role == Role::kFollower,
                   .heartbeat = Heartbeat(),
                   .node = arguments.wall.node,
                   .role = network.role,
                   .verifies_tls = !arguments.skips_tls_verification});
  Chores chores(session, network, arguments);

  bool drops_edits = false;
  if (!display) {
    run_headless(session, chores);
  } else if (!arguments.show || run_outputs(session, chores)) {
    drops_edits = ui::run_panel(*display, session,
                                {std::ref(chores), lasting_options(arguments), chores.ports()});
  }
  announce_stopping();
  if (drops_edits) {
    session.autosave().discard();
  } else {
    keep_unsaved_edits(session);
  }
  const bool is_log_whole = session.finish();
  if (!display) print_statistics(session);
  return is_log_whole && !chores.wants_restart() ? kSuccess : kFailure;
}

}  // namespace mullion::cli
