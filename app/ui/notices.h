// Messages, shown over the wall for a while. They never stop the picture or take the keyboard.
#pragma once

#include <imgui.h>

#include <vector>

#include "support/clock.h"
#include "support/log.h"

namespace mullion::ui {

class Notices {
 public:
  /// Stacks them upwards from `bottom_left`.
  void draw(ImVec2 bottom_left, float width);

 private:
  struct Notice {
    log::Message message;
    Instant expires;
  };

  std::vector<Notice> notices_;
};

}  // namespace mullion::ui
