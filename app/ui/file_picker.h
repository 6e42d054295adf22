// A dialog for choosing what to open, or where to save.
#pragma once

#include <functional>
#include <vector>

#include "support/files.h"

namespace mullion::ui {

class FilePicker {
 public:
  struct Purpose {
    const char* title = "";
    std::string_view verb;                      // on its button
    std::string_view folder_verb;               // empty where a folder cannot be chosen
    bool (*suits)(const Path& name) = nullptr;  // null for files that end in `extension`
    std::string_view extension;                 // only for saving
    bool takes_urls = false;
  };
  /// If it throws Error, the dialog stays open and shows that.
  using Accept = std::function<void(const Path&)>;

  /// `suggestion` gives the folder to start in, and for saving the name. It may be empty.
  void show(const Purpose& purpose, const Path& suggestion, Accept accept);
  void close() { accept_ = nullptr; }
  [[nodiscard]] bool is_open() const { return accept_ != nullptr; }
  void draw();

 private:
  struct Entry {
    Path name;
    bool is_folder;
  };

  [[nodiscard]] bool saves() const { return !purpose_.extension.empty(); }
  void enter(const Path& folder);
  /// Returns whether it was double-clicked.
  bool draw_entry(const Entry& entry);
  void draw_entries();
  /// The name typed or clicked, as a whole path.
  [[nodiscard]] Path chosen() const;
  void choose(bool enters_folders);

  Purpose purpose_;
  Accept accept_;
  Path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string problem_;
  Path confirmed_;  // the existing file that the user has been warned about
  bool wants_focus_ = false;
};

}  // namespace mullion::ui
