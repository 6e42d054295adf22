#include "support/staged_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/text.h"

namespace mullion {
namespace {

constexpr std::string_view kAclAttribute = "system.posix_acl_access";
constexpr auto kUnchangedOwner = static_cast<uid_t>(-1);

void check_system_call(bool has_succeeded) {
  if (!has_succeeded) throw std::system_error(errno, std::generic_category());
}

/// Only the ACL is required. Others, such as security labels, may be reserved to root.
void copy_extended_attributes(const Path& source, int descriptor, bool copies_acl) {
  ::fremovexattr(descriptor, std::string(kAclAttribute).c_str());  // inherited from the directory
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t names_size = ::listxattr(source.c_str(), names.data(), names.size());
  names.resize(names_size > 0 ? static_cast<std::size_t>(names_size) : 0);
  for (std::string_view remaining = names; !remaining.empty();) {
    const std::string name(take_line(remaining, '\0'));
    if (name == kAclAttribute && !copies_acl) continue;
    const ssize_t size = ::getxattr(source.c_str(), name.c_str(), value.data(), value.size());
    const bool is_copied = size >= 0 && ::fsetxattr(descriptor, name.c_str(), value.data(),
                                                    static_cast<std::size_t>(size), 0) == 0;
    check_system_call(is_copied || name != kAclAttribute);
  }
}

}  // namespace

Path get_temporary_path(const Path& target, std::string_view extension) {
  return target.parent_path() /
         fmt::format(".mullion-{}{}", fingerprint(target.filename().native()), extension);
}

StagedFile::StagedFile(Path target, std::string_view bytes, const Path& attribute_source,
                       unsigned mode)
    : target_(std::move(target)), path_(get_temporary_path(target_, ".tmp")) {
  struct stat source_status{};
  const bool has_source = ::stat(attribute_source.c_str(), &source_status) == 0;
  ::unlink(path_.c_str());
  file_ = FileHandle(
      ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_source ? 0600 : mode));
  check_system_call(static_cast<bool>(file_));
  try {
    check_system_call(file_.write(bytes) == bytes.size());
    if (has_source) copy_attributes(attribute_source, source_status);
    check_system_call(::fsync(file_.get()) == 0);
  } catch (const std::system_error&) {
    ::unlink(path_.c_str());
    throw;
  }
}

StagedFile::~StagedFile() {
  if (!path_.empty()) ::unlink(path_.c_str());
}

void StagedFile::copy_attributes(const Path& source, const struct stat& status) {
  has_source_ownership_ = ::fchown(file_.get(), status.st_uid, status.st_gid) == 0;
  const bool has_source_group =
      has_source_ownership_ || ::fchown(file_.get(), kUnchangedOwner, status.st_gid) == 0;
  copy_extended_attributes(source, file_.get(), has_source_group);
  mode_t mode = status.st_mode & 07777U;
  if (!has_source_group) {  // users move between the group class and the others, in both directions
    const mode_t common_bits = mode & mode >> 3U & S_IRWXO;
    mode = (mode & S_IRWXU) | common_bits << 3U | common_bits;
  }
  // FAT and some network file systems have one fixed mode, and refuse any change.
  check_system_call(::fchmod(file_.get(), mode) == 0 || errno == EPERM || errno == ENOTSUP);
}

void StagedFile::commit() {
  check_system_call(::rename(path_.c_str(), target_.c_str()) == 0);
  path_.clear();
  const FileHandle directory(::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(directory.get());  // makes the rename durable
}

}  // namespace mullion
