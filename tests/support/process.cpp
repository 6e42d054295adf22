#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace mullion::test {

Process::Process(const Arguments& command, const Path& folder, const Arguments& settings) {
  Arguments words{"env", "-C", folder.string()};
  words.insert(words.end(), settings.begin(), settings.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  const Path output = scratch_.write("output", "");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  const int error = posix_spawnp(&id_, "env", &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error("cannot start {}", command.front());
}

Process::~Process() {
  if (has_ended()) return;
  signal(SIGTERM);
  if (wait() == -1) signal(SIGKILL);
}

bool Process::has_ended() {
  int status = 0;
  if (status_ == -1 && ::waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_ != -1;
}

int Process::wait() {
  return eventually([this] { return has_ended(); }) ? status_ : -1;
}

void Process::signal(int number) const {
  ::kill(id_, number);
}

Arguments mullion_with(const Arguments& arguments) {
  Arguments command{
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("mullion").string()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace mullion::test
