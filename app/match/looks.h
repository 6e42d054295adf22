// How screens look to the audience, by their readings, as tables for a preview to draw through.
#pragma once

#include <memory>
#include <optional>

#include "colour/display_model.h"
#include "display/texture_painter.h"
#include "wall/wall.h"

namespace mullion {

class Looks {
 public:
  /// One for each screen: simulated panels always, other screens with readings if
  /// `shows_measured`, and null for the rest. The brightest white is the preview's. It works only
  /// when something that they depend on has changed; readings that cannot be used are logged.
  const std::vector<std::shared_ptr<const Look>>& update(const Wall& wall, bool shows_measured);

 private:
  std::vector<Screen> made_from_;
  std::vector<std::shared_ptr<const Look>> looks_;
};

}  // namespace mullion
