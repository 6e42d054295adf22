// What a node's files hold, so that copies can be compared without sending them.
#pragma once

#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "support/files.h"
#include "support/shared.h"

namespace mullion::nodes {

struct FileDigest {
  std::string name;  // for messages
  std::int64_t bytes = 0;
  std::string hash;    // empty until the file has been read
  double seconds = 0;  // of a clip, once it has been read

  bool operator==(const FileDigest&) const = default;
};

/// The files that are there, by the leader's spelling of an entry, a slash, and the fingerprint()
/// of the file's name.
using Manifest = std::map<std::string, FileDigest>;

/// What is wrong with `ours`, or empty.
[[nodiscard]] std::string compare(const Manifest& ours, const Manifest& leaders);

/// Reads every file once, and again when it changes, on a thread of the lowest priority.
class Inventory {
 public:
  /// From the leader's spelling to the path here.
  using Entries = std::map<std::string, Path>;

  Inventory();

  void cover(Entries entries);
  /// Null until it is of the entries last given. It is the same object while nothing changes.
  [[nodiscard]] std::shared_ptr<const Manifest> manifest() const;

 private:
  /// The same object while they stay the same, so that they are cheap to compare.
  using SharedEntries = std::shared_ptr<const Entries>;

  struct Result {
    SharedEntries entries;
    std::shared_ptr<const Manifest> manifest;
  };

  void run(const std::stop_token& stop);
  void survey(const SharedEntries& entries, const std::stop_token& stop);

  Shared<SharedEntries> wanted_{std::make_shared<const Entries>()};
  Shared<Result> result_;
  std::map<Path, std::pair<FileStamp, FileDigest>> digests_;  // the thread's own
  std::jthread thread_;
};

}  // namespace mullion::nodes
