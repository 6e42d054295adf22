#include "ui/actions.h"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "support/error.h"
#include "support/log.h"
#include "ui/warp_editor.h"

namespace mullion::ui {
namespace {

constexpr int kCtrl = GLFW_MOD_CONTROL;
constexpr int kShift = GLFW_MOD_SHIFT;

std::string unless(bool is_possible, std::string_view reason) {
  return std::string(is_possible ? "" : reason);
}

std::string needs_selection(const Workspace& w) {
  return unless(!w.selected().empty(), "Select a screen first.");
}

std::string needs_cuda(const Workspace& w) {
  const EngineStatus& status = w.session.status();
  return status.cuda ? "" : fmt::format("CUDA is not available: {}.", status.cuda_problem);
}

void show_open_dialog(Workspace& w) {
  const auto suits = [](const Path& name) {
    return extension_of(name) == ".toml" || is_playable(name);
  };
  w.picker.show(
      {"Open a wall, a video, an image or a folder", "Open", "Play folder", suits, "", true},
      w.session.document().path(), [&w](const Path& path) { w.open({path}); });
}

/// Puts the selection in the set, or takes it out if it is all in.
template <ScreenSet Controls::* Member>
void toggle_selection_in(Workspace& w) {
  ScreenSet& set = w.session.controls().*Member;
  set = (set & w.selection) == w.selection ? set & ~w.selection : set | w.selection;
}

void add_screen(Workspace& w) {
  if (w.replace([&] { return with_screen_added(w.wall()); }))
    w.selection = ScreenSet().set(w.wall().screens.size() - 1);
}

void remove_screens(Workspace& w) {
  if (w.replace([&] { return without_screens(w.wall(), w.selection); })) w.selection = 1;
}

void swap_selected(Workspace& w) {
  w.edit(swap_monitors(w.wall().screens[w.selected()[0]], w.wall().screens[w.selected()[1]]));
}

void next_handle(Workspace& w) {
  w.handle = (w.handle + 1) % warp_handles(w).size();
}

void toggle_recording(Workspace& w) {
  if (w.session.recording() != nullptr) {
    w.session.stop_recording();
    return;
  }
  w.session.start_recording();
}

/// Through the content and then every pattern, and round again.
template <int Direction>
void step_pattern(Workspace& w) {
  const Pattern*& pattern = w.session.controls().pattern;
  const std::ptrdiff_t count = std::ssize(patterns());
  // Place 0 is the content, which takes the place of the demo.
  const std::ptrdiff_t place =
      ((pattern != nullptr ? pattern - patterns().data() : 0) + Direction + count) % count;
  pattern = place == 0 ? nullptr : &patterns()[static_cast<std::size_t>(place)];
}

void select_next(Workspace& w) {
  const std::vector<std::size_t> selected = w.selected();
  w.selection =
      ScreenSet().set(selected.empty() ? 0 : (selected.back() + 1) % w.wall().screens.size());
}

void compare(Workspace& w) {
  ++w.session.controls().comparisons_asked;
  w.shows_comparison = true;
}

std::string needs_files(const Workspace& w) {
  return unless(!w.session.content().paths.empty(), "No file is playing.");
}

template <int Direction>
void step_frame(Workspace& w) {
  w.session.step(Direction);
}

template <int Direction>
void skip_item(Workspace& w) {
  w.session.skip(Direction);
}

void flip(bool& flag) {
  flag = !flag;
}

// clang-format off
constexpr auto kActions = std::to_array<Action>({
  {"Open…", "Ctrl+O", {GLFW_KEY_O, kCtrl}, "Open a wall, a video, an image, a folder or a stream. Dropping them here works too.", show_open_dialog},
  {"Save", "Ctrl+S", {GLFW_KEY_S, kCtrl}, "Save the wall. The version before is kept as a .bak file.", [](Workspace& w) { w.save(); }},
  {"Save as…", "Ctrl+Shift+S", {GLFW_KEY_S, kCtrl | kShift}, "Save the wall under another name.", [](Workspace& w) { w.save_as(); }},
  {"Undo", "Ctrl+Z", {GLFW_KEY_Z, kCtrl}, "Take back the last edit.", [](Workspace& w) { w.session.document().undo(); },
   [](const Workspace& w) { return unless(w.session.document().can_undo(), "There is nothing to undo."); }},
  {"Redo", "Ctrl+Shift+Z", {GLFW_KEY_Z, kCtrl | kShift}, "Make an undone edit again.", [](Workspace& w) { w.session.document().redo(); },
   [](const Workspace& w) { return unless(w.session.document().can_redo(), "There is nothing to redo."); }},
  {"Select all", "Ctrl+A", {GLFW_KEY_A, kCtrl}, "Select every screen.", [](Workspace& w) { w.select_all(); }},
  {"Next screen", "N", {GLFW_KEY_N, 0}, "Select the next screen.", select_next},
  {"Copy", "Ctrl+C", {GLFW_KEY_C, kCtrl}, "Copy this screen's sliders.",
   [](Workspace& w) { w.copied = w.wall().screens[w.selected().front()]; },
   [](const Workspace& w) { return unless(w.selected().size() == 1, "Select one screen to copy from."); }},
  {"Paste", "Ctrl+V", {GLFW_KEY_V, kCtrl}, "Give the selected screens the copied sliders.",
   [](Workspace& w) { w.edit(copy_calibration(w.copied.value_or(Screen{}), w.wall(), w.selection)); },
   [](const Workspace& w) { return w.copied ? needs_selection(w) : "Copy a screen first."; }},
  {"Reset", "Ctrl+R", {GLFW_KEY_R, kCtrl}, "Put all the selected screens' sliders back to neutral.",
   [](Workspace& w) { w.edit(copy_calibration({}, w.wall(), w.selection)); }, needs_selection},
  {"Bypass", "B", {GLFW_KEY_B, 0}, "Show the selected screens without their sliders. Nothing is changed or saved.", toggle_selection_in<&Controls::bypassed>, needs_selection},
  {"Match screens", "Ctrl+M", {GLFW_KEY_M, kCtrl}, "Fit every screen's readings, and make them all look alike.", start_match, why_no_match},
  {"Show match", "V", {GLFW_KEY_V, 0}, "Turn it off to see the wall as it was. Nothing is changed or saved.", [](Workspace& w) { flip(w.session.controls().hides_match); },
   [](const Workspace& w) { return unless(std::ranges::any_of(w.wall().screens, is_matched), "The wall is not matched."); }},
  {"Solo", "S", {GLFW_KEY_S, 0}, "Black out every screen but these.", toggle_selection_in<&Controls::soloed>, needs_selection},
  {"Mute", "M", {GLFW_KEY_M, 0}, "Black out these screens.", toggle_selection_in<&Controls::muted>, needs_selection},
  {"Blackout", "Shift+B", {GLFW_KEY_B, kShift}, "Black out the whole wall.", [](Workspace& w) { flip(w.session.controls().is_blacked_out); }},
  {"Identify", "I", {GLFW_KEY_I, 0}, "Show each screen's name on its output.", [](Workspace& w) { flip(w.session.controls().overlays.identifies); }},
  {"Swap monitors", "X", {GLFW_KEY_X, 0}, "Give each of two screens the other's monitor.", swap_selected,
   [](const Workspace& w) { return unless(w.selected().size() == 2, "Select two screens to swap."); }},
  {"Add screen", "Insert", {GLFW_KEY_INSERT, 0}, "Add a screen like the last, to the right.", add_screen},
  {"Remove", "Delete", {GLFW_KEY_DELETE, 0}, "Remove the selected screens.", remove_screens,
   [](const Workspace& w) { return w.tab == Tab::kLayout ? needs_selection(w) : "Screens are removed in the Layout tab."; }},
  {"Next handle", "H", {GLFW_KEY_H, 0}, "Select the warp's next handle.", next_handle,
   [](const Workspace& w) { return w.tab == Tab::kWarp ? needs_selection(w) : "Handles are in the Warp tab."; }},
  {"Panel in front, or hidden", "F2", {GLFW_KEY_F2, 0}, "Bring the panel in front of the outputs, or hide it.", [](Workspace& w) { w.toggles_panel = true; }},
  {"Next pattern", "P", {GLFW_KEY_P, 0}, "Show the next pattern.", step_pattern<1>},
  {"Previous pattern", "Shift+P", {GLFW_KEY_P, kShift}, "Show the pattern before.", step_pattern<-1>},
  {"Play or pause", "Space", {GLFW_KEY_SPACE, 0}, "Play or pause.", [](Workspace& w) { flip(w.session.controls().paused); },
   [](const Workspace& w) { return unless(w.session.content().stream.empty(), "A live source cannot be paused."); }},
  {"Frame back", ",", {GLFW_KEY_COMMA, 0}, "Pause, and go back one frame.", step_frame<-1>, needs_files},
  {"Frame forward", ".", {GLFW_KEY_PERIOD, 0}, "Pause, and go on one frame.", step_frame<1>, needs_files},
  {"Previous item", "Page Up", {GLFW_KEY_PAGE_UP, 0}, "Play the item before.", skip_item<-1>, needs_files},
  {"Next item", "Page Down", {GLFW_KEY_PAGE_DOWN, 0}, "Play the next item.", skip_item<1>, needs_files},
  {"Outputs", "O", {GLFW_KEY_O, 0}, "Show each screen on its monitor, or in a window.", [](Workspace& w) { flip(w.session.controls().shows_outputs); }},
  {"CPU path", "C", {GLFW_KEY_C, 0}, "Render on the CPU instead of CUDA, from the next frame.", [](Workspace& w) { w.session.toggle_backend(); }, needs_cuda},
  {"Uncapped", "U", {GLFW_KEY_U, 0}, "Lift vsync and pacing, to see how fast the loop can go.", [](Workspace& w) { flip(w.session.controls().uncapped); }},
  {"Compare", "K", {GLFW_KEY_K, 0}, "Hold this frame, and time it on both back ends.", compare,
   [](const Workspace& w) { return w.session.status().comparison_progress ? "A comparison is under way." : needs_cuda(w); }},
  {"Record", "R", {GLFW_KEY_R, 0}, "Start or stop a frame-time log, in the folder that Mullion was started from.", toggle_recording},
  {"Larger panel", "Ctrl+↑", {GLFW_KEY_UP, kCtrl}, "Make the panel's text and controls larger.", [](Workspace& w) { w.zoom = std::min(w.zoom + 0.125F, 2.0F); }},
  {"Smaller panel", "Ctrl+↓", {GLFW_KEY_DOWN, kCtrl}, "Make them smaller.", [](Workspace& w) { w.zoom = std::max(w.zoom - 0.125F, 0.5F); }},
  {"Shortcuts", "F1", {GLFW_KEY_F1, 0}, "List the keys.", [](Workspace& w) { flip(w.shows_shortcuts); }},
  {"Close dialog or outputs", "Esc", {GLFW_KEY_ESCAPE, 0}, "Close a dialog, or else the outputs.",
   [](Workspace& w) { if (!w.dismiss_dialog()) w.session.controls().shows_outputs = false; }},
  {"Quit", "Ctrl+Q", {GLFW_KEY_Q, kCtrl}, "Leave Mullion.", [](Workspace& w) { w.after_settling_edits([&w] { w.is_done = true; }); }},
});
// clang-format on

std::string why_not(const Workspace& workspace, const Action& action) {
  return action.why_not != nullptr ? action.why_not(workspace) : "";
}

/// `draw` takes a Control, and returns whether it was used.
template <typename Draw>
void draw_action(Workspace& workspace, const Action& action, std::string_view label, Draw draw) {
  const std::string help = fmt::format("{} ({})", action.help, action.shortcut);
  const std::string reason = why_not(workspace, action);
  if (draw(Control{label, help, reason})) attempt([&] { action.run(workspace); });
}

}  // namespace

std::span<const Action> actions() {
  return kActions;
}

const Action& action(std::string_view label) {
  const auto* found = std::ranges::find(kActions, label, &Action::label);
  if (found == kActions.end()) throw std::logic_error("no action has that label");
  return *found;
}

void attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    log::error("{}", error.what());
  }
}

void handle_key(Workspace& workspace, KeyPress keys) {
  const auto* found = std::ranges::find(kActions, keys, &Action::keys);
  // A drag would carry on with whichever screen a key put in its place.
  if (found == kActions.end() || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 0)) return;
  if (const std::string reason = why_not(workspace, *found); !reason.empty()) {
    log::info("{}", reason);
    return;
  }
  workspace.session.document().end_step();
  attempt([&] { found->run(workspace); });
}

void action_button(Workspace& workspace, const Action& action, ImU32 fill, std::string_view label) {
  draw_action(workspace, action, label.empty() ? action.label : label,
              [fill](const Control& control) { return button(control, fill); });
}

void action_icon(Workspace& workspace, const Action& action, Icon icon) {
  draw_action(workspace, action, action.label,
              [icon](const Control& control) { return icon_button(control, icon); });
}

void action_switch(Workspace& workspace, const Action& action, bool is_on) {
  draw_action(workspace, action, action.label,
              [is_on](const Control& control) { return switch_control(control, is_on); });
}

}  // namespace mullion::ui
