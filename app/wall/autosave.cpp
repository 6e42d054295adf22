#include "wall/autosave.h"

#include <algorithm>
#include <thread>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"
#include "wall/merge.h"
#include "wall/toml_value.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kBaseComment = "\n# Before these changes: ";

void remove_file_of(const Claim& claim) {
  std::error_code error;
  if (is_present(claim.path())) std::filesystem::remove(claim.path(), error);
  if (error) {
    log::warning("cannot remove {}: {}; its changes will return at the next start",
                 claim.path().string(), error.message());
  }
}

bool is_unused(const Path& path) {
  return !is_present(path);
}

Wall as_in_its_file(Wall wall, const Document& document) {
  return as_written(std::move(wall), document.get_directory());
}

}  // namespace

std::string format_unsaved(const UnsavedWork& work) {
  return fmt::format("{}{}{}\n", format_wall(work.edited), kBaseComment,
                     to_toml(format_wall(work.base)));
}

UnsavedWork parse_unsaved(std::string_view text, std::string_view file) {
  const std::size_t comment = text.rfind(kBaseComment);
  const auto base = comment == std::string_view::npos
                        ? std::nullopt
                        : from_toml(text.substr(comment + kBaseComment.size()));
  if (!base || !std::holds_alternative<std::string>(*base))
    throw Error("{}: its last line is missing or broken", file);
  return {parse_wall(std::get<std::string>(*base), file), parse_wall(text, file)};
}

/// A wall with no file is known by what it started as.
Path Autosave::first_path_for(const Document& document) const {
  const Path& file = document.get_real_path();
  const std::string identity =
      file.empty() ? format_wall(as_in_its_file(document.saved_wall(), document)) : file.string();
  return state_folder() / "unsaved" / (fingerprint(owner_ + '/' + identity) + ".toml");
}

void Autosave::look_for_leftovers(const Document& document) try {
  leftovers_.clear();
  const Path first = first_path_for(document);
  const Instant patience = Clock::now() + 2s;  // a process that was killed takes a while to end
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(first.parent_path(), absent)) {
    const Path& path = entry.path();
    if (!path.filename().native().starts_with(first.stem().native()) || path.extension() != ".toml")
      continue;
    Claim claim(path);
    for (; !claim && Clock::now() < patience; claim = Claim(path))
      std::this_thread::sleep_for(50ms);
    if (claim && is_present(path)) leftovers_.push_back(std::move(claim));
  }
  std::ranges::sort(leftovers_, std::greater(), [&absent](const Claim& claim) {
    return last_write_time(claim.path(), absent);
  });
} catch (const Error& error) {
  log::warning("cannot look for unsaved changes: {}", error.what());
}

void Autosave::restore_leftovers(Document& document) {
  if (leftovers_.empty()) return;
  const Path folder = document.get_directory();
  for (Claim& leftover : std::exchange(leftovers_, {})) {
    const Path path = leftover.path();
    try {
      const UnsavedWork work =
          parse_unsaved(read_text_file(path, 4 * kMaxWallFileBytes), path.string());
      document.restore(resolved(work.base, folder), resolved(work.edited, folder));
      log::info("Restored the changes that were not saved last time");
      superseded_.push_back(std::move(leftover));
    } catch (const Error& error) {
      const Path aside = Path(path) += ".broken";
      std::error_code rename_error;
      std::filesystem::rename(path, aside, rename_error);
      log::error("{}; it is kept as {}", error.what(), (rename_error ? path : aside).string());
    }
  }
  if (!superseded_.empty()) {
    copied_ = {document.saved_wall(), document.wall()};
    copied_real_path_ = document.get_real_path();
  }
  keep_overridden(document);
  flush(document);
}

void Autosave::discard_leftovers() {
  std::ranges::for_each(std::exchange(leftovers_, {}), remove_file_of);
}

void Autosave::keep_overridden(Document& document) try {
  for (const Wall& wall : document.take_overridden()) {
    const Path name = document.path().empty() ? "wall.toml" : document.path().filename();
    const Claim claim = Claim::first_free(state_folder() / "overridden" / name, is_unused);
    write_atomically(claim.path(), format_wall(as_in_its_file(wall, document)));
    log::detail("the wall with the values that were replaced is kept as {}", claim.path().string());
  }
} catch (const Error& error) {
  log::warning("only Undo has the values that were replaced: {}", error.what());
}

void Autosave::update(const Document& document) {
  if (Clock::now() >= next_turn_ || !document.has_unsaved_edits()) flush(document);
}

void Autosave::flush(const Document& document) {
  if (!document.has_unsaved_edits()) {
    discard();
    return;
  }
  if (superseded_.empty() && find_copy(document) != nullptr) return;
  const Instant start = Clock::now();
  auto result = write_copy(document);
  if (!result && holds_reverted_edit(document)) {
    discard();  // which may also free the space for a new copy
    result = write_copy(document);
  }
  const bool lacks_copy = !result && find_copy(document) == nullptr;
  if (!std::exchange(has_reported_failure_, lacks_copy) && lacks_copy)
    log::warning("unsaved changes will not survive a crash: {}", result.error().what());
  // A large wall on a slow disk takes a tenth of the main thread at most.
  next_turn_ = start + std::max<Duration>(250ms, 10 * (Clock::now() - start));
}

std::expected<void, Error> Autosave::write_copy(const Document& document) try {
  if (copy_ && copied_real_path_ != document.get_real_path()) {
    if (is_present(copy_->path())) superseded_.push_back(*std::move(copy_));
    copy_.reset();
  }
  if (!copy_) copy_ = Claim::first_free(first_path_for(document), is_unused);
  UnsavedWork work{document.saved_wall(), document.wall()};
  write_atomically(copy_->path(), format_unsaved({as_in_its_file(work.base, document),
                                                  as_in_its_file(work.edited, document)}));
  copied_ = std::move(work);
  copied_real_path_ = document.get_real_path();
  std::ranges::for_each(std::exchange(superseded_, {}), remove_file_of);
  return {};
} catch (const Error& error) {
  return std::unexpected(error);
}

bool Autosave::holds_reverted_edit(const Document& document) const {
  if (copied_.edited.screens.empty()) return false;
  const Merged restored = merge(copied_.base, copied_.edited, document.wall());
  return restored.wall != document.wall() || !restored.overridden.empty();
}

const Path* Autosave::find_copy(const Document& document) const {
  if (copied_.edited != document.wall() || copied_.base != document.saved_wall() ||
      copied_real_path_ != document.get_real_path())
    return nullptr;
  if (!superseded_.empty()) return &superseded_.front().path();
  return copy_ ? &copy_->path() : nullptr;
}

void Autosave::discard() {
  if (copy_) remove_file_of(*copy_);
  copy_.reset();
  std::ranges::for_each(std::exchange(superseded_, {}), remove_file_of);
  copied_ = {};
}

}  // namespace mullion
