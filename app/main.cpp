#include "cli/command_line.h"

int main(int argc, char** argv) {
  return mullion::cli::run(argc, argv);
}
