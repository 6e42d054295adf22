// What the views share: the session, and the panel's own state. Main thread only.
#pragma once

#include <functional>

#include "engine/session.h"
#include "ui/file_picker.h"
#include "ui/matching.h"
#include "ui/panel.h"
#include "wall/arrange.h"

namespace mullion::ui {

enum class Tab : std::uint8_t {
  kColour,
  kMatch,
  kLayout,
  kOutput,
  kWarp,
  kBlend,
  kPlaylist,
  kShow
};

/// What has been filled in of the template dialog.
struct NewWall {
  WallTemplate plan{.bezel_mm = 3.5};
  bool has_projectors = false;
  double overlap = 20;
  bool is_in_percent = true;
};

class Workspace {
 public:
  Workspace(Session& running, const Host& its_host) : session(running), host(its_host) {}

  [[nodiscard]] const Wall& wall() const { return session.document().wall(); }
  /// Lowest first.
  [[nodiscard]] std::vector<std::size_t> selected() const;
  void select_all();

  /// A refused edit becomes a message.
  void edit(const Command& command);
  /// The same for a whole new wall, or new screens. Both return whether it was taken.
  bool replace(const std::function<Wall()>& make);
  bool replace_screens(const std::function<std::vector<Screen>()>& make);

  /// A wall file replaces the wall, and whatever else becomes the content. Throws Error.
  void open(std::vector<Path> paths);
  /// Both call `then` once the wall is on disk. save() throws Error.
  void save(const std::function<void()>& then = {});
  void save_as(const std::function<void()>& then = {});
  /// Runs `step`, which drops the wall, once the user has said what becomes of unsaved edits.
  void after_settling_edits(std::function<void()> step);
  /// Whether a dialog is waiting for an answer, and so takes the keys.
  [[nodiscard]] bool is_asking() const {
    return picker.is_open() || awaiting_settlement || new_wall ||
           session.autosave().has_leftovers();
  }
  /// Closes the dialog on top. Returns whether there was one.
  bool dismiss_dialog();

  Session& session;
  const Host& host;
  ScreenSet selection{1};
  std::optional<Screen> copied;
  FilePicker picker;
  std::function<void()> awaiting_settlement;
  std::optional<NewWall> new_wall;
  Matching matching;
  std::atomic<bool> is_collecting = false;
  std::jthread collector;
  Tab tab = Tab::kColour;
  bool edits_mesh = false;  // else the corners
  std::size_t handle = 0;
  bool toggles_panel = false;
  bool shows_shortcuts = false;
  bool shows_comparison = false;
  bool is_done = false;
  float zoom = 1;
  std::array<int, 2> nudge{};  // steps right and down, asked for by keys in this frame
};

}  // namespace mullion::ui
