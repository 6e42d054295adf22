// Where Mullion keeps things for the user, by the XDG Base Directory Specification.
#pragma once

#include "support/files.h"

namespace mullion {

/// Mullion's own: ~/.local/state/mullion. It may not exist yet.
[[nodiscard]] Path state_folder();
/// Creates state_folder() for its owner alone, since it holds copies of wall files. Throws Error.
void make_state_directory();
/// Every program's: ~/.config.
[[nodiscard]] Path config_folder();

/// The sole use of a file's name among running Mullions. It ends with the process, however that
/// ends.
class Claim {
 public:
  /// Makes the folder. Throws Error.
  explicit Claim(Path path);
  /// Of `path`, or else of the first numbered() name that `is_wanted` and that no one holds.
  [[nodiscard]] static Claim first_free(const Path& path, bool (*is_wanted)(const Path&) = nullptr);

  /// False where another holds it.
  explicit operator bool() const { return static_cast<bool>(lock_); }
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
  FileHandle lock_;
};

}  // namespace mullion
