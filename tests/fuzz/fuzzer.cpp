// mullion_fuzz --parser=NAME FOLDER [libFuzzer's options]. The parser's seeds join FOLDER.
#include <cstdint>
#include <cstdlib>

#include "support/atomic_file.h"
#include "support/error.h"
#include "support/files.h"
#include "tests/fuzz/parsers.h"

namespace {

const mullion::test::Parser* parser = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives the names.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) try {
  using namespace mullion;
  const std::vector<std::string_view> arguments(*words, *words + *count);
  const std::string_view option = arguments.size() > 2 ? arguments[1] : "";
  parser = &test::find_parser(option.substr(option.find('=') + 1));
  int number = 0;
  for (const std::string_view seed : parser->seeds) {
    if (is_folder(arguments[2]))
      write_atomically(Path(arguments[2]) / fmt::format("seed-{}", ++number), seed);
  }
  return 0;
} catch (const mullion::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  parser->parse({reinterpret_cast<const char*>(bytes), size});
  return 0;
} catch (const mullion::Error&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming)
