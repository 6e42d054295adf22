// A complete, synced temporary file that can be renamed over its target.
#pragma once

#include <sys/stat.h>

#include "support/files.h"

namespace mullion {

/// Returns a hidden path beside `target` that depends only on its name, so that a file left by a
/// crash is replaced by the next write.
[[nodiscard]] Path get_temporary_path(const Path& target, std::string_view extension);

/// Members throw std::system_error. The caller holds the lock of the target; see AtomicFileWriter.
class StagedFile {
 public:
  /// Takes the owner, group, mode, ACL and extended attributes of `attribute_source`, as far as
  /// this user may, and is never readable by more users. `mode` applies where that file is absent.
  StagedFile(Path target, std::string_view bytes, const Path& attribute_source, unsigned mode);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  [[nodiscard]] int get_descriptor() const { return file_.get(); }
  /// False where this user could not give it the owner and the group of `attribute_source`.
  [[nodiscard]] bool has_source_ownership() const { return has_source_ownership_; }

  /// Renames it over the target, without following a symbolic link there.
  void commit();

 private:
  void copy_attributes(const Path& source, const struct stat& status);

  Path target_;
  Path path_;
  FileHandle file_;
  bool has_source_ownership_ = true;
};

}  // namespace mullion
