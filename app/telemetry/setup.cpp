#include "telemetry/setup.h"

#include <nlohmann/json.hpp>

#include "support/atomic_file.h"
#include "support/error.h"

namespace mullion {
namespace {

constexpr int kFormatVersion = 1;

}  // namespace

bool SetupFile::update(const Setup& now) {
  const Setup before = changed;
  for (const auto& [name, value] : now) {
    const auto first = at_start.find(name);
    if (changed.contains(name) || first == at_start.end() || first->second != value) {
      changed[name] = value;
    }
  }
  return changed != before;
}

Path setup_path_for(const Path& log) {
  return Path(log) += ".json";
}

void write_setup(const Path& path, const SetupFile& setup) {
  const nlohmann::ordered_json json{
      {"format", kFormatVersion}, {"setup", setup.at_start}, {"changed", setup.changed}};
  // A file's name need not be UTF-8.
  write_atomically(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

SetupFile read_setup(const Path& path) {
  try {
    const auto json = nlohmann::json::parse(read_text_file(path, 4 * kMebibyte));
    if (json.at("format").get<int>() > kFormatVersion) {
      throw Error("{}: it needs a newer Mullion", path.string());
    }
    return {json.at("setup").get<Setup>(), json.at("changed").get<Setup>()};
  } catch (const nlohmann::json::exception& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace mullion
