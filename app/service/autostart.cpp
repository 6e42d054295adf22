#include "service/autostart.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/log.h"
#include "support/signature.h"
#include "support/text.h"
#include "support/user_folders.h"

namespace mullion {

namespace embedded {
std::string_view service_unit();
std::string_view autostart_entry();
}  // namespace embedded

namespace {

constexpr std::string_view kDefaultUnitName = "mullion";
constexpr std::string_view kDisplaySetting = "\nEnvironment=DISPLAY=";

/// A node's name is hashed unless it is valid as it stands in a unit's name and in a shell command.
std::string get_unit_name(const std::string& node) {
  constexpr std::size_t kMaxNodeBytes = 64;
  if (node.empty()) return std::string(kDefaultUnitName);
  const bool is_valid_in_unit_name =
      node.size() <= kMaxNodeBytes && std::ranges::all_of(node, [](char letter) {
        return (letter > 0 && std::isalnum(letter) != 0) || letter == '-' || letter == '_';
      });
  return fmt::format("{}-{}", kDefaultUnitName, is_valid_in_unit_name ? node : fingerprint(node));
}

Path get_unit_path(std::string_view unit_name) {
  return config_folder() / fmt::format("systemd/user/{}.service", unit_name);
}

/// Many desktops never reach systemd's graphical-session.target, but all run these entries.
Path get_entry_path(std::string_view unit_name) {
  return config_folder() / fmt::format("autostart/{}.desktop", unit_name);
}

std::string read_file_if_present(const Path& path) try {
  return read_file(path, kMebibyte);
} catch (const Error&) {
  return "";
}

/// As one word of ExecStart, by systemd.service(5), "Command lines".
std::string as_word(std::string_view word) {
  std::string text = "\"";
  for (const char letter : word) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '%' || letter == '$') {
      text.append(2, letter);
    } else if (letter == '"' || letter == '\\' || byte < ' ' || byte > '~') {
      text += fmt::format("\\x{:02x}", byte);
    } else {
      text += letter;
    }
  }
  return text + '"';
}

std::string format_command(const std::vector<std::string>& arguments) {
  std::string command =
      "ExecStart=" + as_word(std::filesystem::read_symlink("/proc/self/exe").native());
  for (const std::string& argument : arguments) command += ' ' + as_word(argument);
  return command;
}

std::string replace_command(std::string unit, std::string_view command) {
  const std::size_t line = unit.find("ExecStart=");
  if (line != std::string::npos) unit.replace(line, unit.find('\n', line) - line, command);
  return unit;
}

std::string format_entry(std::string_view unit_name) {
  std::string entry(embedded::autostart_entry());
  return entry.replace(entry.find("mullion.service"), kDefaultUnitName.size(), unit_name);
}

/// Version 0.1.0 wrote the two templates without a signature, and with its own quoted command.
bool is_generated(const Path& path) {
  const std::string text = read_file_if_present(path);
  return is_replaceable(path) || text == embedded::autostart_entry() ||
         (text.contains("ExecStart=\"") &&
          replace_command(text, "") == replace_command(std::string(embedded::service_unit()), ""));
}

/// Version 0.1.0 used the default unit name for a node too.
bool is_node_in_default_unit(const std::string& node) {
  const Path path = get_unit_path(kDefaultUnitName);
  return !node.empty() &&
         read_file_if_present(path).contains(fmt::format(" \"--node\" {}", as_word(node)));
}

std::string choose_display(const std::string& node, const Path& unit_path) {
  const char* variable = std::getenv("DISPLAY");
  const std::string_view display = variable != nullptr ? variable : "";
  if (display.starts_with(':') && display.find_first_not_of(".0123456789", 1) == std::string::npos)
    return std::string(!node.empty() || display.contains('.') ? display : "");
  const std::string unit = read_file_if_present(unit_path);
  const std::size_t setting = unit.find(kDisplaySetting);
  if (setting == std::string::npos) return "";
  std::string_view value = std::string_view(unit).substr(setting + kDisplaySetting.size());
  return std::string(take_line(value, '\n'));
}

void remove_unit(std::string_view unit_name) {
  for (const Path& path : {get_entry_path(unit_name), get_unit_path(unit_name)}) {
    std::error_code error;
    if (is_generated(path)) {
      std::filesystem::remove(path, error);
    } else {
      log::warning("{} is not removed: {}", path.string(), kForeignFileReason);
    }
    if (error) throw Error("cannot remove {}: {}", path.string(), error.message());
  }
}

}  // namespace

LoginUnit start_at_login(const std::string& node, const std::vector<std::string>& arguments) {
  const std::string unit_name = get_unit_name(node);
  const Path unit_path = get_unit_path(unit_name);
  const Path entry_path = get_entry_path(unit_name);
  for (const Path& path : {unit_path, entry_path}) {
    if (!is_generated(path)) check_replaceable(path);
    make_folder(path.parent_path());
  }
  const std::string display = choose_display(node, unit_path);
  std::string command = format_command(arguments);
  if (!display.empty()) command.append(kDisplaySetting).append(display);
  // A stream's URL may hold a password.
  AtomicFileWriter(unit_path, 0600)
      .write(sign_text(replace_command(std::string(embedded::service_unit()), command)));
  write_atomically(entry_path, sign_text(format_entry(unit_name)));
  if (is_node_in_default_unit(node)) remove_unit(kDefaultUnitName);
  return {unit_path, display};
}

void stop_starting_at_login(const std::optional<std::string>& node) {
  if (!node) std::ranges::for_each(list_login_units(), remove_unit);
  if (node && !node->empty()) remove_unit(get_unit_name(*node));
  if (!node || node->empty() || is_node_in_default_unit(*node)) remove_unit(kDefaultUnitName);
}

bool starts_at_login(const std::string& node, const std::vector<std::string>& arguments) {
  const std::string command_line = format_command(arguments) + '\n';
  return std::ranges::any_of(std::array{get_unit_name(node), get_unit_name("")}, [&](auto& name) {
    return is_present(get_entry_path(name)) &&
           read_file_if_present(get_unit_path(name)).contains(command_line);
  });
}

std::vector<std::string> list_login_units() {
  std::vector<std::string> names;
  std::error_code absent;
  for (const Path& path :
       std::filesystem::directory_iterator(get_entry_path("").parent_path(), absent)) {
    const std::string name = path.stem();
    if (name.starts_with(kDefaultUnitName) && path == get_entry_path(name) &&
        is_present(get_unit_path(name)) &&
        read_file_if_present(path).contains(fmt::format("restart {}.service", name)))
      names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace mullion
