#include "media/collect.h"

#include <fmt/core.h>

#include "cli/arguments.h"
#include "support/text.h"

namespace mullion::cli {

int collect_files(const CollectArguments& arguments) {
  fmt::print("{}\n", printable(collect(Document::open(arguments.wall), arguments.out).string()));
  return kSuccess;
}

}  // namespace mullion::cli
