#include "ui/workspace.h"

#include <algorithm>

#include "support/error.h"
#include "support/log.h"
#include "wall/presets.h"

namespace mullion::ui {

std::vector<std::size_t> Workspace::selected() const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < wall().screens.size(); ++index) {
    if (selection[index]) indices.push_back(index);
  }
  return indices;
}

void Workspace::select_all() {
  selection = ~ScreenSet() >> (kMaxScreens - wall().screens.size());
}

void Workspace::edit(const Command& command) {
  replace([&] { return applied(wall(), command); });
}

bool Workspace::replace(const std::function<Wall()>& make) {
  try {
    session.document().replace(make());
    return true;
  } catch (const Error& error) {
    log::error("{}", error.what());
    return false;
  }
}

bool Workspace::replace_screens(const std::function<std::vector<Screen>()>& make) {
  selection = 1;
  return replace([&] {
    Wall fresh = wall();
    fresh.screens = make();
    prune_presets(fresh);
    return fresh;
  });
}

void Workspace::open(std::vector<Path> paths) {
  const auto walls = std::ranges::stable_partition(
      paths, [](const Path& path) { return extension_of(path) != ".toml"; });
  if (walls.size() > 1) throw Error("open one wall file at a time");
  if (!walls.empty()) {
    static_cast<void>(Document::open(walls.front()));  // a broken file is not worth the question
    // It is read again afterwards, since the answer may be to save into this very file.
    after_settling_edits([this, path = walls.front()] {
      session.open(Document::open(path));
      end_guide(*this);
      matching = {};
      selection = 1;
    });
    paths.pop_back();
  }
  if (paths.empty()) return;
  session.play(Content::parse({paths.begin(), paths.end()}));
}

void Workspace::save(const std::function<void()>& then) {
  Document& document = session.document();
  if (document.path().empty()) {
    save_as(then);
    return;
  }
  document.save_as(document.path());
  log::info("Saved {}", document.path().string());
  if (then) then();
}

void Workspace::save_as(const std::function<void()>& then) {
  const Path& present = session.document().path();
  picker.show({.title = "Save the wall", .verb = "Save here", .extension = ".toml"},
              present.empty() ? "wall.toml" : present, [this, then](const Path& path) {
                session.document().save_as(path);
                log::info("Saved {}", path.string());
                if (then) then();
              });
}

void Workspace::after_settling_edits(std::function<void()> step) {
  session.autosave().ignore_leftovers();
  if (session.document().has_unsaved_edits()) {
    picker.close();
    new_wall.reset();
    shows_shortcuts = false;
    awaiting_settlement = std::move(step);
  } else {
    step();
  }
}

bool Workspace::dismiss_dialog() {
  const bool had_one = is_asking() || shows_shortcuts || shows_comparison || matching.shows_report;
  picker.close();
  new_wall.reset();
  awaiting_settlement = nullptr;
  session.autosave().ignore_leftovers();
  shows_shortcuts = shows_comparison = matching.shows_report = false;
  return had_one;
}

}  // namespace mullion::ui
