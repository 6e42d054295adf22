#include <fmt/core.h>

#include "cli/arguments.h"
#include "render/colour_probe.h"
#include "support/atomic_file.h"
#include "support/signature.h"
#include "support/text.h"

namespace mullion::cli {

int export_luts(const ExportArguments& arguments) {
  const Wall wall = open_wall(arguments.wall).wall();
  std::vector<Path> paths;
  for (const Screen& screen : wall.screens) {
    paths.push_back(Path(arguments.out) / (screen.name + ".cube"));
    check_not_in_use(wall, paths.back());
    check_replaceable(paths.back(), fmt::format("TITLE \"{}", kExportTitlePrefix));
  }
  make_folder(arguments.out);
  for (std::size_t index = 0; index < paths.size(); ++index) {
    write_atomically(paths[index], export_cube(wall, index, arguments.size));
    fmt::print("{}\n", printable(paths[index].string()));
  }
  return kSuccess;
}

}  // namespace mullion::cli
