#include "nodes/inventory.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
}

#include "media/playlist.h"
#include "support/error.h"
#include "support/sleep.h"
#include "support/text.h"

namespace mullion::nodes {
namespace {

using namespace std::chrono_literals;

std::string hash_of(const Path& path, const std::stop_token& stop) {
  const FileHandle file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<AVMurMur3, decltype(&av_free)> state(av_murmur3_alloc(), av_free);
  av_murmur3_init(state.get());
  std::vector<std::uint8_t> chunk(kMebibyte);
  while (const ssize_t size = ::read(file.get(), chunk.data(), chunk.size())) {
    if (size < 0 || stop.stop_requested()) return "unreadable";
    av_murmur3_update(state.get(), chunk.data(), static_cast<std::size_t>(size));
  }
  std::array<std::uint8_t, 16> digest{};
  av_murmur3_final(state.get(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

double seconds_of(const Path& file, const std::stop_token& stop) try {
  return is_playable(file) && !is_still(file) ? open_file(file, {.stop = stop})->seconds() : 0;
} catch (const Error&) {
  return 0;
}

}  // namespace

std::string compare(const Manifest& ours, const Manifest& leaders) {
  std::vector<std::string> faults;
  for (const auto& [key, theirs] : leaders) {
    const auto found = ours.find(key);
    if (found == ours.end()) {
      faults.push_back(theirs.name + " is missing");
      continue;
    }
    const FileDigest& own = found->second;
    if (own.bytes != theirs.bytes ||
        (!own.hash.empty() && !theirs.hash.empty() && own.hash != theirs.hash))
      faults.push_back(theirs.name + " differs from the leader's");
  }
  for (const auto& [key, own] : ours) {
    if (!leaders.contains(key)) faults.push_back(own.name + " is not on the leader");
  }
  if (faults.size() <= 1) return faults.empty() ? "" : faults.front();
  return fmt::format("{}, and {} more {}", faults.front(), faults.size() - 1,
                     faults.size() == 2 ? "file disagrees" : "files disagree");
}

Inventory::Inventory() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Inventory::cover(Entries entries) {
  if (entries != *wanted_.get()) wanted_.set(std::make_shared<const Entries>(std::move(entries)));
}

std::shared_ptr<const Manifest> Inventory::manifest() const {
  const Result result = result_.get();
  return result.entries == wanted_.get() ? result.manifest : nullptr;
}

void Inventory::run(const std::stop_token& stop) {
  ::setpriority(PRIO_PROCESS, 0, 19);  // of this thread alone, and its reading follows
  for (Instant next; sleep_unless_stopped(100ms, stop);) {
    const SharedEntries entries = wanted_.get();
    if (Clock::now() < next && entries == result_.get().entries) continue;
    survey(entries, stop);
    next = Clock::now() + 3s;
  }
}

void Inventory::survey(const SharedEntries& entries, const std::stop_token& stop) {
  Manifest manifest;
  std::map<std::string, Path> unread;
  auto known = std::exchange(digests_, {});  // so that files that have gone are forgotten
  for (const auto& [spelling, entry] : *entries) {
    for (const Path& file : files_behind(entry)) {
      std::error_code absent;
      if (!std::filesystem::is_regular_file(file, absent)) continue;
      auto& [stamp, digest] = digests_[file] = known[file];
      if (const FileStamp now = stamp_of(file); std::exchange(stamp, now) != now)
        digest = {file.filename(),
                  static_cast<std::int64_t>(std::filesystem::file_size(file, absent))};
      const std::string key = spelling + '/' + fingerprint(file.filename().native());
      manifest[key] = digest;
      if (digest.hash.empty()) unread[key] = file;
    }
  }
  const auto publish = [&] {
    const Result last = result_.get();
    if (!last.manifest || *last.manifest != manifest || last.entries != entries)
      result_.set({entries, std::make_shared<const Manifest>(manifest)});
  };
  publish();  // what is missing, or of another size, is known long before all has been read
  for (const auto& [key, file] : unread) {
    if (stop.stop_requested() || wanted_.get() != entries) return;
    FileDigest& digest = digests_[file].second;
    digest.seconds = seconds_of(file, stop);
    digest.hash = hash_of(file, stop);
    manifest[key] = digest;
  }
  publish();
}

}  // namespace mullion::nodes
