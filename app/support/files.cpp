#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "support/error.h"
#include "support/text.h"

namespace mullion {

FileHandle::~FileHandle() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::size_t FileHandle::write(std::string_view bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::write(descriptor_, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

std::string system_reason() {
  return std::generic_category().message(errno);
}

std::string read_unnamed_file(const Path& path, std::size_t limit) {
  const auto refuse_beyond_limit = [&](std::size_t size) {
    if (size <= limit) return;
    throw Error("larger than the limit of {} MiB", limit / kMebibyte);
  };
  const FileHandle file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) {
    throw Error("{}", system_reason());
  }
  refuse_beyond_limit(static_cast<std::size_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 65536> chunk{};
  while (const ssize_t count = ::read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw Error("{}", system_reason());
    bytes.append(chunk.data(), static_cast<std::size_t>(count));
    refuse_beyond_limit(bytes.size());
  }
  return bytes;
}

std::string read_file(const Path& path, std::size_t limit) {
  try {
    return read_unnamed_file(path, limit);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

std::string read_text_file(const Path& path, std::size_t limit) {
  std::string text = read_file(path, limit);
  if (text.contains('\0')) {
    throw Error("{}: not a text file in UTF-8", path.string());
  }
  return text;
}

void check_parent_references(const Path& path) {
  Path prefix;
  for (const Path& component : path) {
    if (component == ".." && !prefix.empty() && !is_folder(prefix))
      throw Error("cannot write {}: there is no directory {}", path.string(), prefix.string());
    prefix /= component;
  }
}

bool is_same_file(const Path& a, const Path& b) {
  std::error_code ignored;
  return std::filesystem::equivalent(a, b, ignored);
}

std::string read_file_header(const Path& path, std::size_t byte_count) {
  const FileHandle file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes(byte_count, '\0');
  const ssize_t read_count = ::read(file.get(), bytes.data(), bytes.size());
  bytes.resize(read_count > 0 ? static_cast<std::size_t>(read_count) : 0);
  return bytes;
}

void make_folder(const Path& path) {
  check_parent_references(path);
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw Error("cannot make the folder {}: {}", path.string(), error.message());
}

FileStamp stamp_of(const Path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

Path numbered(const Path& path, int number) {
  if (number == 1) return path;
  return path.parent_path() /
         fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string());
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

bool is_present(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool in_natural_order(const Path& a, const Path& b) {
  const int order = ::strverscmp(ascii_lower(a.native()).c_str(), ascii_lower(b.native()).c_str());
  return order == 0 ? a < b : order < 0;
}

std::string last_name_in(const Path& path) {
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string extension_of(const Path& path) {
  return ascii_lower(path.extension().string());
}

}  // namespace mullion
