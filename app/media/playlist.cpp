#include "media/playlist.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "media/stills/image_file.h"
#include "media/video/video_clip.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace {

/// A broken file that has not changed is left alone for this long.
constexpr auto kRetryAfter = std::chrono::seconds(10);

bool has_extension(const Path& path, std::span<const std::string_view> extensions) {
  return !path.filename().native().starts_with('.') &&
         std::ranges::count(extensions, extension_of(path)) > 0;
}

using Files = std::shared_ptr<const std::vector<Path>>;

/// Where `item` is in a list that may have changed since. If it is gone, that is between two files.
double place_now(const Item& item, std::span<const Path> files) {
  if (item.place < files.size() && files[item.place] == item.path)
    return static_cast<double>(item.place);
  std::map<std::string_view, double> places;
  for (double place = 0; const Path& file : files) places.try_emplace(file.native(), place++);
  if (const auto same = places.find(item.path.native()); same != places.end()) return same->second;
  for (std::size_t earlier = item.place; earlier-- > 0;) {
    if (const auto kept = places.find(item.list->at(earlier).native()); kept != places.end())
      return kept->second + 0.5;
  }
  return -0.5;
}

/// Of the files with the cue's name, the one nearest to its place.
std::optional<std::size_t> place_of(const Cue& cue, std::span<const Path> files) {
  std::optional<std::size_t> best;
  const auto distance = [&cue](std::size_t place) {
    return std::max(place, cue.place) - std::min(place, cue.place);
  };
  for (std::size_t place = 0; place < files.size(); ++place) {
    if (fingerprint(files[place].filename().native()) == cue.item &&
        (!best || distance(place) < distance(*best)))
      best = place;
  }
  return best;
}

/// It may be past either end. Nothing where a cue names a file that is not there.
std::optional<std::ptrdiff_t> place_for(const ItemRequest& request, std::span<const Path> files) {
  if (const std::optional<Cue>& cue = request.cue) {
    const auto place = cue->item.empty() ? 0 : place_of(*cue, files);
    if (!place && cue->step == 0) return std::nullopt;
    return static_cast<std::ptrdiff_t>(place.value_or(cue->place)) + cue->step;
  }
  if (!request.from) return 0;
  const double place = place_now(*request.from, files) + request.step;
  return static_cast<std::ptrdiff_t>(request.step > 0 ? std::floor(place) : std::ceil(place));
}

/// The list goes round, in both directions.
Item item_at(std::ptrdiff_t position, const Files& files) {
  const std::ptrdiff_t count = std::ssize(*files);
  const auto place = static_cast<std::size_t>((position % count + count) % count);
  const Path& path = (*files)[place];
  return {path.filename(), path, place, files->size(), 0, is_still(path) && is_present(path),
          false,           files};
}

std::vector<Path> list_with_blanks(const PlaylistSettings& settings) {
  std::map<Path, std::vector<Path>> missing;  // by folder
  for (const auto& [blank, seconds] : settings.blanks) {
    if (!is_present(blank)) missing[blank.parent_path() / ""].push_back(blank);
  }
  std::vector<Path> files;
  for (const Path& entry : settings.entries) {
    std::vector<Path> own = list_files({&entry, 1});
    if (const auto found = missing.find(entry / ""); found != missing.end())
      std::ranges::copy(found->second, std::back_inserter(own));
    if (!settings.blanks.empty()) std::ranges::sort(own, in_natural_order);
    std::ranges::move(own, std::back_inserter(files));
  }
  return files;
}

/// Those that shot_%04d.png stands for.
std::vector<Path> files_of_sequence(const Path& sequence) {
  const std::string name = sequence.filename();
  const std::string_view prefix = std::string_view(name).substr(0, name.find('%'));
  const std::string suffix = name.substr(name.find('d', prefix.size()) + 1);
  std::vector<Path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(sequence.parent_path(), absent)) {
    const std::string each = entry.path().filename();
    if (each.starts_with(prefix) && each.ends_with(suffix) &&
        each.find_first_not_of("0123456789", prefix.size()) == each.size() - suffix.size())
      files.push_back(entry.path());
  }
  if (files.empty()) files.push_back(sequence);  // which is then found missing
  std::ranges::sort(files, in_natural_order);
  return files;
}

}  // namespace

bool is_still(const Path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".tif", ".tiff", ".bmp", ".tga", ".psd", ".ppm",
       ".pgm", ".avif", ".heic", ".dpx"});
  return has_extension(path, kExtensions);
}

bool is_playable(const Path& path) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".mp4", ".m4v",  ".mov", ".mkv",  ".webm", ".avi",  ".gif",  ".ts",
       ".mts", ".m2ts", ".mpg", ".mpeg", ".mxf",  ".wmv",  ".flv",  ".ogv",
       ".y4m", ".dv",   ".vob", ".3gp",  ".h264", ".h265", ".hevc", ".apng"});
  return is_still(path) || has_extension(path, kExtensions);
}

bool stands_for(const Path& entry, const Path& file) {
  return entry == file || entry / "" == file.parent_path() / "";
}

std::vector<Path> list_files(std::span<const Path> entries) {
  std::vector<Path> files;
  for (const Path& entry : entries) {
    if (!is_folder(entry)) {
      files.push_back(entry);
      continue;
    }
    const auto first = std::ssize(files);
    std::error_code gone;  // a folder that vanishes meanwhile holds what was seen of it
    for (std::filesystem::directory_iterator file(entry, gone); !gone && file != end(file);
         file.increment(gone)) {
      std::error_code unknown;
      if (is_playable(file->path()) && file->is_regular_file(unknown))
        files.push_back(file->path());
    }
    std::sort(files.begin() + first, files.end(), in_natural_order);
  }
  return files;
}

std::vector<Path> files_behind(const Path& entry) {
  return Location::of(entry).kind == Location::Kind::kSequence ? files_of_sequence(entry)
                                                               : list_files({&entry, 1});
}

std::unique_ptr<Clip> open_file(const Path& path, const ClipOptions& options) {
  const Location location = Location::of(std::filesystem::absolute(path).string());
  if (location.is_live()) throw Error("a pipe cannot be part of a playlist");
  if (location.kind == Location::Kind::kFile) {
    if (!is_present(path)) throw Error("no such file or folder");
    if (is_still(path)) return make_still([path](Frame& frame) { read_still(path, frame); });
  }
  return open_video(location, options);
}

std::optional<OpenItem> Playlist::try_open(Item item, const ItemRequest& request,
                                           double sequence_rate) {
  const Path path = item.path;
  const bool is_alone = item.count == 1;
  const FileStamp stamp = stamp_of(path);
  if (request.may_go_on && request.from->path == path && stamp == last_opened_)
    return OpenItem{std::make_shared<const Item>(std::move(item)), nullptr, Frame()};
  const auto known = failures_.find(path);
  const bool is_known = known != failures_.end() && known->second.stamp == stamp;
  if (is_known && Clock::now() < known->second.retry) return std::nullopt;
  try {
    ClipOptions options = request.options;
    options.sequence_rate = sequence_rate;
    OpenItem opened = begin(std::move(item), open_file(path, options), request);
    failures_.erase(path);
    last_opened_ = stamp;
    return opened;
  } catch (const std::exception& error) {
    const Failure& failure = failures_[path] = {stamp, Clock::now() + kRetryAfter,
                                                fmt::format("{}: {}", path.string(), error.what())};
    if (!is_known && !is_alone && !request.options.stop.stop_requested())
      log::warning("{}; skipped", failure.message);
    return std::nullopt;
  }
}

std::shared_ptr<const Item> Playlist::find(const ItemRequest& request) const {
  const Files files = std::make_shared<std::vector<Path>>(list_with_blanks(settings_.get()));
  const auto place = files->empty() ? std::nullopt : place_for(request, *files);
  return place ? std::make_shared<const Item>(item_at(*place, files)) : nullptr;
}

OpenItem Playlist::open(const ItemRequest& request) {
  const PlaylistSettings settings = settings_.get();
  if (std::vector<Path> files = list_with_blanks(settings); !listed_ || *listed_ != files)
    listed_ = std::make_shared<std::vector<Path>>(std::move(files));
  if (listed_->empty())
    throw Error("{}: the folder holds nothing to play", settings.entries.front().string());
  if (failures_.size() > listed_->size()) failures_.clear();  // of files that have gone

  const Cue cue = request.cue.value_or(Cue{.step = request.step});
  const auto first = place_for(request, *listed_);
  if (!first) throw Error("item {} of the leader's playlist is not here", cue.place + 1);
  // Black is better than another film beside the other nodes'.
  const std::ptrdiff_t most_tries = !cue.item.empty() && cue.step == 0 ? 1 : std::ssize(*listed_);
  for (std::ptrdiff_t tries = 0; tries < most_tries && !request.options.stop.stop_requested();
       ++tries) {
    Item item = item_at(*first + (cue.step < 0 ? -tries : tries), listed_);
    if (const auto blank = settings.blanks.find(item.path); blank != settings.blanks.end())
      return begin(std::move(item), make_blank(blank->second), request);
    if (auto opened = try_open(std::move(item), request, settings.sequence_rate))
      return *std::move(opened);
  }
  if (most_tries == 1) throw Error("{}", failures_[item_at(*first, listed_).path].message);
  throw Error("none of the {} files can be played", listed_->size());
}

}  // namespace mullion
