#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "tests/support/helpers.h"

int main(int argc, char** argv) {
  // Seeded, so that a failure repeats. Set RC_PARAMS to search further.
  ::setenv("RC_PARAMS", "seed=1 max_success=60 noshrink=1", /*replace=*/0);
  ::setenv("SDL_AUDIODRIVER", "dummy", /*replace=*/1);  // tests make no noise
  const mullion::test::ScratchFolder home;              // and leave nothing in the user's folders
  ::setenv("XDG_STATE_HOME", home.path().c_str(), /*replace=*/1);
  ::setenv("XDG_CONFIG_HOME", home.path().c_str(), /*replace=*/1);
  // A death test runs this program again, and does not search PATH for it.
  std::string program = std::filesystem::read_symlink("/proc/self/exe");
  argv[0] = program.data();
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
