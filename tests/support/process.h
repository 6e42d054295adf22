#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/helpers.h"

namespace mullion::test {

using Arguments = std::vector<std::string>;

/// A running program, with its standard output and error in one file. Ended if it outlives this.
class Process {
 public:
  /// `settings` are NAME=VALUE, added to the environment.
  explicit Process(const Arguments& command, const Path& folder = ".",
                   const Arguments& settings = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] std::string output() const { return scratch_.read("output"); }
  [[nodiscard]] bool has_ended();
  /// Its exit status, 128 plus a signal, or -1 if it does not end.
  int wait();
  void signal(int number) const;
  [[nodiscard]] pid_t id() const { return id_; }

 private:
  ScratchFolder scratch_;
  pid_t id_ = 0;
  int status_ = -1;
};

/// The `mullion` beside the test program, followed by `arguments`.
[[nodiscard]] Arguments mullion_with(const Arguments& arguments);

}  // namespace mullion::test
