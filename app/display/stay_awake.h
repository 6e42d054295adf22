#pragma once

#include <thread>

namespace mullion {

/// Holds off the screensaver and display sleep while it lives: the X server's own, and the
/// desktop's. Both let go by themselves if the process dies. Main thread only, with a Display.
class StayAwake {
 public:
  StayAwake();
  StayAwake(const StayAwake&) = delete;
  StayAwake& operator=(const StayAwake&) = delete;
  ~StayAwake();

 private:
  std::jthread inhibitor_;  // the desktop may be slow to answer
};

}  // namespace mullion
