#include "cli/manual.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "support/version.h"

namespace mullion::cli {
namespace {

std::vector<const CLI::Option*> options_of(const CLI::App& command) {
  return command.get_options(
      [](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) escaped += letter == '-' ? R"(\-)" : std::string(1, letter);
  return escaped;
}

std::string man_options(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : options_of(command)) {
    if (option == command.get_help_ptr() && command.get_parent() != nullptr) continue;
    const bool has_value = option->nonpositional() && option->get_items_expected_max() > 0;
    const std::string type = option->get_type_name();
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option->get_name()),
                        has_value ? type.substr(0, type.find(":{")) : "",
                        roff(option->get_description()));
  }
  return text;
}

std::string option_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : options_of(command)) {
    if (option->nonpositional()) names.push_back(option->get_name());
  }
  return fmt::to_string(fmt::join(names, " "));
}

}  // namespace

std::string man_page(const CLI::App& app) {
  std::string text = fmt::format(R"(.TH MULLION 1 "" "Mullion {}"
.SH NAME
mullion \- make several screens or projectors look like one picture
.SH SYNOPSIS
\fBmullion\fR [\fICONTENT\fR...] [\fIOPTIONS\fR]
.br
\fBmullion\fR \fICOMMAND\fR [\fIARGUMENTS\fR]
.SH DESCRIPTION
{}
With no wall option, it opens the wall that was last on show, or else a demo.
.SH OPTIONS
{}.SH COMMANDS
)",
                                 version(), app.get_description(), man_options(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    text += fmt::format(".SS {}\n{}.\n{}", command->get_name(), roff(command->get_description()),
                        man_options(*command));
  }
  return text + R"(.SH EXIT STATUS
0 for success, 1 for a failure and 2 for wrong usage.
.SH FILES
.TP
.I ~/.local/state/mullion
Messages, unsaved changes and the last wall.
.SH SEE ALSO
The manual is in \fIshare/doc/mullion\fR, and example walls are in \fIshare/mullion/examples\fR,
under the prefix that Mullion was installed to.
)";
}

std::string bash_completion(const CLI::App& app) {
  std::string commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += command->get_name() + ' ';
    cases += fmt::format("    {}) options='{}' ;;\n", command->get_name(), option_names(*command));
  }
  return fmt::format(R"sh(# Where this offers nothing, bash offers files.
_mullion() {{
  local word=$2 previous=$3 options='{}' words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $previous == --backend ]]; then
    words='auto cuda cpu'
  elif [[ $word == -* ]]; then
    words=$options
  elif ((COMP_CWORD == 1)); then
    words='{}'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
  fi
}}
complete -o default -o filenames -F _mullion mullion
)sh",
                     option_names(app), cases, commands);
}

}  // namespace mullion::cli
