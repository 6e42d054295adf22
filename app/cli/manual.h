// The man page and the shell's completion, made from the command line's own definition.
#pragma once

#include <string>

namespace CLI {
class App;
}  // namespace CLI

namespace mullion::cli {

[[nodiscard]] std::string man_page(const CLI::App& app);
[[nodiscard]] std::string bash_completion(const CLI::App& app);

}  // namespace mullion::cli
