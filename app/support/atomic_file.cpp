#include "support/atomic_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <thread>

#include "support/clock.h"
#include "support/error.h"
#include "support/log.h"
#include "support/staged_file.h"
#include "support/text.h"

namespace mullion {
namespace {

namespace fs = std::filesystem;

constexpr auto kLockTimeout = std::chrono::seconds(10);
/// Holds the fingerprint of a backup's bytes, which tells it from a copy that the user made.
constexpr const char* kBackupAttribute = "user.mullion.backup";
constexpr std::size_t kMaxBackupBytes = 64 * kMebibyte;

[[noreturn]] void throw_write_error(const Path& path, std::string_view reason) {
  throw Error("cannot write {}: {}", path.string(), reason);
}

bool has_directory_entry(const Path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

/// On a file system without extended attributes, every regular file counts as a backup.
bool is_unmodified_backup(const Path& path) try {
  if (!fs::is_regular_file(fs::symlink_status(path))) return false;
  std::string recorded = fingerprint("");
  if (::getxattr(path.c_str(), kBackupAttribute, recorded.data(), recorded.size()) < 0)
    return errno == ENOTSUP;
  return recorded == fingerprint(read_file(path, kMaxBackupBytes));
} catch (const std::runtime_error&) {
  return false;
}

/// Throws std::system_error, and then has changed nothing.
void commit_backup(StagedFile& staged, const Path& path) {
  if (!has_directory_entry(path) || is_unmodified_backup(path)) {
    staged.commit();
    return;
  }
  int number = 2;
  while (has_directory_entry(numbered(path, number))) ++number;
  const Path free_path = numbered(path, number);
  fs::rename(path, free_path);
  try {
    staged.commit();
  } catch (const std::system_error&) {
    ::rename(free_path.c_str(), path.c_str());
    throw;
  }
  log::info("Renamed the existing {} to {}", path.string(), free_path.filename().string());
}

/// Overwrites the contents of `path` in its own inode. Not atomic.
bool overwrite_inode(const Path& path, std::string_view bytes) {
  const FileHandle file(::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
  return file && file.write(bytes) == bytes.size() &&
         ::ftruncate(file.get(), std::ssize(bytes)) == 0 && ::fsync(file.get()) == 0;
}

}  // namespace

AtomicFileWriter::AtomicFileWriter(Path path, unsigned mode) : path_(std::move(path)), mode_(mode) {
  check_parent_references(path_);
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path_), error);
  if (error) throw_write_error(path_, error.message());
  if (is_present(target_)) {
    if (!fs::is_regular_file(target_, error)) throw_write_error(path_, "it is not a regular file");
    if (::access(target_.c_str(), W_OK) != 0) throw_write_error(path_, system_reason());
  }

  lock_path_ = get_temporary_path(target_, ".lock");
  const Instant deadline = Clock::now() + kLockTimeout;
  struct stat descriptor_status{};
  struct stat path_status{};
  do {  // the previous holder unlinks the file that this process was waiting on
    const int descriptor =
        ::open(lock_path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) throw_write_error(path_, system_reason());
    lock_ = FileHandle(descriptor);
    ::fchmod(descriptor, 0666);  // other users must be able to reuse a lock that a crash has left
    while (::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (Clock::now() > deadline) {
        throw_write_error(
            path_, fmt::format("another process has held its lock for {} s", kLockTimeout.count()));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::fstat(descriptor, &descriptor_status);
  } while (::stat(lock_path_.c_str(), &path_status) != 0 ||
           path_status.st_ino != descriptor_status.st_ino);
}

AtomicFileWriter::~AtomicFileWriter() {
  ::unlink(lock_path_.c_str());
}

/// Only root can create a file for another owner. So the staged file holds the name while the
/// original inode is rewritten through a hard link, which is then renamed over the staged file.
void AtomicFileWriter::replace_target(StagedFile& staged, std::string_view bytes) const {
  if (staged.has_source_ownership()) {
    staged.commit();
    return;
  }
  const Path original = get_temporary_path(target_, ".old");
  ::unlink(original.c_str());
  // In a sticky directory, a link to another user's file could not be removed again.
  struct stat status{};
  const bool can_unlink = (fs::status(target_.parent_path()).permissions() &
                           fs::perms::sticky_bit) == fs::perms::none ||
                          (::stat(target_.c_str(), &status) == 0 && status.st_uid == ::geteuid());
  const bool is_linked = can_unlink && ::link(target_.c_str(), original.c_str()) == 0;
  try {
    staged.commit();
  } catch (const std::system_error&) {
    ::unlink(original.c_str());
    throw;
  }
  if (is_linked && overwrite_inode(original, bytes) &&
      ::rename(original.c_str(), target_.c_str()) == 0)
    return;
  ::unlink(original.c_str());
  log::warning("{} is written, but its owner, group and mode could not all be kept",
               path_.string());
}

void AtomicFileWriter::write(std::string_view bytes) const try {
  StagedFile staged(target_, bytes, target_, mode_);
  replace_target(staged, bytes);
} catch (const std::system_error& error) {
  throw_write_error(path_, error.code().message());
}

Path AtomicFileWriter::get_backup_path() const {
  return fs::absolute(path_) += ".bak";
}

void AtomicFileWriter::restrict_backup_mode() const {
  std::error_code ignored;
  if (is_unmodified_backup(get_backup_path())) {
    fs::permissions(get_backup_path(), ~fs::status(target_, ignored).permissions() & fs::perms::all,
                    fs::perm_options::remove, ignored);
  }
}

void AtomicFileWriter::write_with_backup(std::string_view bytes,
                                         std::string_view previous_bytes) const {
  const Path backup_path = get_backup_path();
  if (is_folder(backup_path)) throw_write_error(backup_path, "it is a directory");
  std::optional<StagedFile> backup;
  try {
    const std::string checksum = fingerprint(previous_bytes);
    const int descriptor =
        backup.emplace(backup_path, previous_bytes, target_, mode_).get_descriptor();
    ::fsetxattr(descriptor, kBackupAttribute, checksum.data(), checksum.size(), 0);
    // The directory that a link leads to may be what keeps the file private.
    if (!is_same_file(backup_path.parent_path(), target_.parent_path()))
      ::fchmod(descriptor, S_IRUSR | S_IWUSR);
  } catch (const std::system_error& error) {
    throw_write_error(backup_path, error.code().message());
  }
  // The file goes first: unlike the old backup, its old bytes are in memory for a rollback.
  write(bytes);
  try {
    commit_backup(*backup, backup_path);
  } catch (const std::system_error& error) {
    backup.reset();  // frees space for the rollback
    try {
      write(previous_bytes);
    } catch (const Error&) {
      log::warning("{} is saved, but its backup is not: {}", path_.string(),
                   error.code().message());
      return;
    }
    throw_write_error(backup_path, error.code().message());
  }
}

}  // namespace mullion
