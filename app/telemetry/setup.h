// The small file beside a frame log, LOG.csv.json, that says what was being measured.
#pragma once

#include <map>
#include <string>

#include "support/files.h"

namespace mullion {

/// Facts by name: wall, content, pacing, interop, version, ...
using Setup = std::map<std::string, std::string>;

struct SetupFile {
  Setup at_start;
  Setup changed;  // the last value of whatever changed during the recording

  /// Notes how `now` differs. Returns whether that is news.
  bool update(const Setup& now);
};

[[nodiscard]] Path setup_path_for(const Path& log);

// Both throw Error.
void write_setup(const Path& path, const SetupFile& setup);
[[nodiscard]] SetupFile read_setup(const Path& path);

}  // namespace mullion
