#include "wall/memory.h"

#include "support/atomic_file.h"
#include "support/log.h"
#include "support/text.h"
#include "support/user_folders.h"

namespace mullion {
namespace {

Path last_wall_note() {
  return state_folder() / "last-wall";
}

Path good_copy_of(const Path& file) {
  return state_folder() / "last-good" / (fingerprint(identity_of(file)) + ".toml");
}

std::string contents_of(const Path& path) try {
  return read_file(path, kMaxWallFileBytes);
} catch (const Error&) {
  return "";
}

void keep(const Path& path, const std::string& bytes) {
  if (contents_of(path) == bytes) return;
  make_folder(path.parent_path());
  try {
    write_atomically(path, bytes);
  } catch (const Error&) {
    // Outdated contents would restore an earlier wall, and their space may be all that is
    // needed.
    std::error_code absent;
    if (!std::filesystem::remove(path, absent)) throw;
    write_atomically(path, bytes);
  }
}

}  // namespace

void remember_wall(const Document& document) try {
  if (document.path().empty()) return;
  keep(good_copy_of(document.path()), document.file_text());
  keep(last_wall_note(), std::filesystem::absolute(document.path()));
} catch (const Error& error) {
  log::warning("this wall will not be remembered: {}", error.what());
}

Path last_wall() {
  return contents_of(last_wall_note());
}

Wall last_good_wall(const Path& file) try {
  return file.empty() ? Wall() : Document::open_as(contents_of(good_copy_of(file)), file).wall();
} catch (const Error&) {
  return {};
}

Document last_good_version_of(const Path& file, const Error& fault) {
  std::string text = file.empty() ? "" : contents_of(good_copy_of(file));
  if (text.empty() || text == contents_of(file)) throw fault;
  log::error("{}; showing the wall as it last worked", fault.what());
  return Document::open_as(std::move(text), file, fault.what());
}

}  // namespace mullion
