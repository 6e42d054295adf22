#include "engine/wall_keeper.h"

#include "support/error.h"
#include "support/log.h"
#include "wall/memory.h"

namespace mullion {

void WallKeeper::take_in(Document& document) try {
  // Two looks have to agree, so an editor has this long to finish writing.
  if (Clock::now() - looked_ < std::chrono::milliseconds(200)) return;
  looked_ = Clock::now();
  document.follow_file();
} catch (const Error& error) {
  log::error("{}; the wall stays as it was", error.what());
}

void WallKeeper::put_away(Document& document, bool is_on_show) {
  autosave_.keep_overridden(document);
  autosave_.update(document);
  const auto current = std::tie(document.path(), document.get_real_path(), document.file_text());
  if (!remembers_ || !is_on_show || remembered_ == current) return;
  remembered_ = current;
  remember_wall(document);
}

}  // namespace mullion
