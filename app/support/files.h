// Reading whole files, and paths. Failures throw Error, with the path and the system's reason.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace mullion {

using Path = std::filesystem::path;

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// An owned file descriptor, or none.
class FileHandle {
 public:
  explicit FileHandle(int descriptor = -1) : descriptor_(descriptor) {}
  FileHandle(FileHandle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileHandle& operator=(FileHandle&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileHandle();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

  /// Returns how much it wrote. Where that is not everything, errno says why.
  [[nodiscard]] std::size_t write(std::string_view bytes) const;

 private:
  int descriptor_;
};

/// The text for the current errno.
[[nodiscard]] std::string system_reason();

/// Refuses a file of more than `limit` bytes, a whole number of mebibytes.
[[nodiscard]] std::string read_file(const Path& path, std::size_t limit);

/// As read_file, but an error leaves out the path.
[[nodiscard]] std::string read_unnamed_file(const Path& path, std::size_t limit);

/// As read_file, for UTF-8 text.
[[nodiscard]] std::string read_text_file(const Path& path, std::size_t limit);

/// Throws Error where ".." follows a missing directory. Such a path is absent to every check, and
/// yet leads to an existing file once it is normalized or the directory is created.
void check_parent_references(const Path& path);

/// Whether both exist and are the same file, through any links.
[[nodiscard]] bool is_same_file(const Path& a, const Path& b);

/// Returns up to `byte_count` bytes from the start of a file, or none if it cannot be read.
[[nodiscard]] std::string read_file_header(const Path& path, std::size_t byte_count);

/// With any folders on the way.
void make_folder(const Path& path);

/// It differs once the file has been changed or replaced. All zero where there is no file.
using FileStamp = std::array<std::int64_t, 4>;
[[nodiscard]] FileStamp stamp_of(const Path& path);

/// `path` itself for 1, then name-2.ext, name-3.ext, ...
[[nodiscard]] Path numbered(const Path& path, int number);

/// False also where the path cannot be examined.
[[nodiscard]] bool is_folder(const Path& path);
[[nodiscard]] bool is_present(const Path& path);

/// Orders file names as people do: without regard to case, and with 2 before 10.
[[nodiscard]] bool in_natural_order(const Path& a, const Path& b);

/// The file's or the folder's own name, also after a slash.
[[nodiscard]] std::string last_name_in(const Path& path);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const Path& path);

}  // namespace mullion
