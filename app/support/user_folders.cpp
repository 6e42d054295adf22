#include "support/user_folders.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#include "support/error.h"

namespace mullion {
namespace {

Path base_folder(const char* variable, const Path& under_home) {
  const char* given = std::getenv(variable);
  if (given != nullptr && *given != '\0') return std::filesystem::absolute(given);
  const char* home = std::getenv("HOME");
  return std::filesystem::absolute((home != nullptr ? home : ".") / under_home);
}

}  // namespace

Path state_folder() {
  return base_folder("XDG_STATE_HOME", ".local/state") / "mullion";
}

void make_state_directory() {
  make_folder(state_folder());
  ::chmod(state_folder().c_str(), S_IRWXU);
}

Path config_folder() {
  return base_folder("XDG_CONFIG_HOME", ".config");
}

Claim::Claim(Path path) : path_(std::move(path)) {
  make_folder(path_.parent_path());
  // Not the file itself, which a save replaces.
  const Path lock = path_.parent_path() / fmt::format(".{}.lock", path_.filename().string());
  FileHandle file(::open(lock.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw Error("cannot write {}: {}", lock.string(), system_reason());
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) lock_ = std::move(file);
}

Claim Claim::first_free(const Path& path, bool (*is_wanted)(const Path&)) {
  for (int number = 1;; ++number) {
    Claim claim(numbered(path, number));
    if (claim && (is_wanted == nullptr || is_wanted(claim.path()))) return claim;
  }
}

}  // namespace mullion
