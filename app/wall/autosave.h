// Keeps a copy of unsaved edits on disk, so that they outlive a crash or a power cut.
#pragma once

#include <expected>

#include "support/clock.h"
#include "support/error.h"
#include "support/user_folders.h"
#include "wall/document.h"

namespace mullion {

/// Edits, and the wall that they were made to.
struct UnsavedWork {
  Wall base;
  Wall edited;
};

/// A wall file for `edited`, with `base` in a comment.
[[nodiscard]] std::string format_unsaved(const UnsavedWork& work);
/// Throws Error.
[[nodiscard]] UnsavedWork parse_unsaved(std::string_view text, std::string_view file);

/// The copies are in the state folder, one for each Mullion that has the wall open, with paths as
/// the wall's own file has them. That file is never touched.
class Autosave {
 public:
  /// Copies are kept apart for each `owner`, such as a node.
  explicit Autosave(std::string owner = "") : owner_(std::move(owner)) {}

  /// Looks for the copies of this wall that earlier runs have left.
  void look_for_leftovers(const Document& document);
  [[nodiscard]] bool has_leftovers() const { return !leftovers_.empty(); }
  /// Where they disagree, the newest stands. One that cannot be read is set aside, with a message.
  void restore_leftovers(Document& document);
  void discard_leftovers();
  /// They stay for the next start.
  void ignore_leftovers() { leftovers_.clear(); }

  /// Gives each wall whose edits were overridden a file of its own, which is never removed.
  void keep_overridden(Document& document);

  /// Writes the copy where the edits have changed, a few times a second at most, and removes it
  /// where there are none. A failure is logged once, and tried again. A copy that cannot be
  /// rewritten is removed if it holds an edit that has since been undone or changed.
  void update(const Document& document);
  /// The same, without waiting for its turn.
  void flush(const Document& document);
  /// For edits that the user has chosen to drop.
  void discard();

  /// The file from which the next start would restore all of the document's unsaved edits, or null.
  [[nodiscard]] const Path* find_copy(const Document& document) const;

 private:
  [[nodiscard]] Path first_path_for(const Document& document) const;
  [[nodiscard]] std::expected<void, Error> write_copy(const Document& document);
  [[nodiscard]] bool holds_reverted_edit(const Document& document) const;

  std::string owner_;
  std::vector<Claim> leftovers_;  // the newest first
  std::optional<Claim> copy_;
  std::vector<Claim> superseded_;  // earlier copies, which stay until copy_ has been written
  UnsavedWork copied_;             // what the files on disk hold
  Path copied_real_path_;          // the wall file that they are named after
  Instant next_turn_;
  bool has_reported_failure_ = false;
};

}  // namespace mullion
