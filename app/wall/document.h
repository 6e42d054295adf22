// A wall being edited: its history, and the file that it belongs to. One thread at a time.
#pragma once

#include <deque>

#include "wall/paths.h"

namespace mullion {

struct Merged;

inline constexpr std::size_t kMaxWallFileBytes = 4 * kMebibyte;

class Document {
 public:
  /// A wall with no file yet. It counts as saved until it is edited.
  explicit Document(Wall wall);
  /// Throws Error.
  [[nodiscard]] static Document open(const Path& path);
  /// As if the file held `text`, until it next changes. `problem` is why it is not read. Throws
  /// Error.
  [[nodiscard]] static Document open_as(std::string text, const Path& path,
                                        std::string problem = "");

  [[nodiscard]] const Wall& wall() const { return wall_; }
  /// The wall without its unsaved edits.
  [[nodiscard]] const Wall& saved_wall() const { return saved_; }
  /// Empty until there is a file.
  [[nodiscard]] const Path& path() const { return path_; }
  /// path() with symbolic links resolved, as of the last time that the file was examined.
  [[nodiscard]] const Path& get_real_path() const { return real_path_; }
  /// The base of the file's relative paths. Without a file, that is the working directory.
  [[nodiscard]] Path get_directory() const;
  [[nodiscard]] bool has_unsaved_edits() const { return wall_ != saved_; }
  /// As last read or written.
  [[nodiscard]] const std::string& file_text() const { return file_text_; }
  /// What a save to `path` would write.
  [[nodiscard]] std::string text_for(const Path& path) const;

  /// Changes where the wall starts from, as --set does: no edit to undo, and none to lose.
  void adjust(const Command& command);

  /// Edits until the next end_step() are undone together, so that a whole drag is one step.
  /// Throws Error, and then changes nothing.
  void edit(const Command& command);
  /// For what no assignment can say: screens that come or go.
  void replace(Wall wall);
  void end_step() { step_is_open_ = false; }
  /// A step of its own, unless it carries on the `gesture` of the step before. Throws Error.
  void replace_apart(Wall wall, const std::string& gesture = "");
  /// Brings back edits that were made to `base`, as a step. What has changed since then stays.
  void restore(const Wall& base, const Wall& edited);

  /// Once the file has changed, and has then been still since the last call, takes the changes in
  /// as a step. Unsaved edits stay; where the file contradicts one, there is a warning. Throws
  /// Error for a broken file, once. Where path() now resolves to another directory, through a
  /// rename or a symbolic link, the wall's relative paths move there.
  void follow_file();
  /// Walls as they were before newer values replaced some of their unsaved ones, each once.
  [[nodiscard]] std::vector<Wall> take_overridden() { return std::exchange(overridden_, {}); }
  /// What is wrong with the file, or what it has overridden since the last edit; or empty.
  [[nodiscard]] const std::string& file_problem() const {
    return file_problem_.empty() ? override_note_ : file_problem_;
  }

  [[nodiscard]] bool can_undo() const { return !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

  /// Atomic. What the file held before stays as FILE.bak. What another program has changed in this
  /// wall's own file is kept, and joins the wall as an edit. Throws Error.
  void save_as(const Path& path);

 private:
  void travel(std::deque<Wall>& from, std::deque<Wall>& to);

  void set_real_path(const Path& path);
  void rebase_paths(const Path& path);
  void take_in(const std::string& on_disk);
  void adopt(Merged merged, const Wall& ours);

  Wall wall_;
  Wall saved_;
  Path path_;
  Path real_path_;
  std::int64_t directory_inode_ = 0;
  std::string file_text_;
  FileStamp read_stamp_{};
  FileStamp seen_stamp_{};
  std::string file_problem_;
  std::string override_note_;
  std::vector<Wall> overridden_;
  std::deque<Wall> past_;
  std::deque<Wall> future_;
  bool step_is_open_ = false;
  std::string gesture_;  // of the last step
};

}  // namespace mullion
