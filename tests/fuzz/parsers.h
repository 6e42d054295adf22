// Every parser that the project wrote, behind one signature, for the fuzzer and for its findings.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace mullion::test {

struct Parser {
  std::string_view name;
  /// It may throw Error. Any other exception, a crash or a hang is a fault.
  void (*parse)(std::string_view bytes);
  /// Good inputs to start from.
  std::vector<std::string_view> seeds;
};

[[nodiscard]] std::span<const Parser> parsers();
/// Throws Error, naming them all.
[[nodiscard]] const Parser& find_parser(std::string_view name);

}  // namespace mullion::test
