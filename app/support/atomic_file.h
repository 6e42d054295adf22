// Replaces a whole file so that a crash or a power cut leaves either the old bytes or the new.
#pragma once

#include "support/files.h"

namespace mullion {

class StagedFile;

/// Follows a symbolic link, and keeps the file's owner, group, mode, ACL and extended attributes.
/// Members throw Error, and then leave the file and its backup with their old contents.
class AtomicFileWriter {
 public:
  /// Locks the file against every other writer, in any process, so that what is read from it now is
  /// what a write replaces. `mode` applies to a new file.
  explicit AtomicFileWriter(Path path, unsigned mode = 0666);
  AtomicFileWriter(const AtomicFileWriter&) = delete;
  AtomicFileWriter& operator=(const AtomicFileWriter&) = delete;
  ~AtomicFileWriter();

  void write(std::string_view bytes) const;
  /// Also keeps `previous_bytes` as PATH.bak, with the file's attributes. A file of that name that
  /// is not an earlier backup is renamed to a free numbered name.
  void write_with_backup(std::string_view bytes, std::string_view previous_bytes) const;
  /// Removes from an existing backup the permissions that the file does not have.
  void restrict_backup_mode() const;

 private:
  [[nodiscard]] Path get_backup_path() const;
  void replace_target(StagedFile& staged, std::string_view bytes) const;

  Path path_;
  Path target_;  // path_ with symbolic links resolved
  unsigned mode_;
  Path lock_path_;
  FileHandle lock_;
};

inline void write_atomically(const Path& path, std::string_view bytes) {
  AtomicFileWriter(path).write(bytes);
}

}  // namespace mullion
