#pragma once

namespace mullion::cli {

/// Runs what the command line asks for, reports any failure, and returns the exit status.
[[nodiscard]] int run(int argc, const char* const* argv);

}  // namespace mullion::cli
