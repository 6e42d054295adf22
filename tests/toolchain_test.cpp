// The scripts' and CMake's choice of tools, tried on stand-ins for them.
#include "tests/support/process.h"

#ifdef MULLION_HAS_CUDA
#include "kernels/cuda/error.h"
#endif

namespace mullion::test {
namespace {

namespace fs = std::filesystem;

class Toolchain : public ::testing::Test {
 protected:
  void write_program(const Path& name, const std::string& body) const {
    fs::permissions(directory.write("bin" / name, "#!/bin/sh\n" + body), fs::perms::owner_all);
  }

  /// Returns what cmake prints. `nvcc` accepts the host compilers that match `accepted_pattern`.
  [[nodiscard]] std::string find_cuda_compiler(std::string_view accepted_pattern) const {
    for (const char* version : {"9", "14", "16"})
      write_program(fmt::format("g++-{}", version), fmt::format("echo {}", version));
    write_program("nvcc", fmt::format("case $2 in {}) exit 0;; esac\n"
                                      "echo 'error: unsupported GNU version' >&2; exit 1",
                                      accepted_pattern));
    directory.write("find.cmake", fmt::format(R"(cmake_minimum_required(VERSION 4.4)
      set(CMAKE_CXX_COMPILER ${{CMAKE_BINARY_DIR}}/bin/g++-16)
      include({}/cmake/find_cuda_compiler.cmake)
      mullion_find_cuda_compiler()
      message("host compiler: ${{CMAKE_CUDA_HOST_COMPILER}}"))",
                                              MULLION_SOURCE_FOLDER));
    Process cmake({MULLION_CMAKE_COMMAND, "-DCMAKE_IGNORE_PATH=/usr/local/cuda/bin;/opt/cuda/bin",
                   "-P", "find.cmake"},
                  directory.path(),
                  {"PATH=" + (directory / "bin").string(), "CUDA_PATH=", "CUDAHOSTCXX="});
    EXPECT_EQ(cmake.wait(), 0);
    return cmake.output();
  }

  ScratchFolder directory;
};

TEST_F(Toolchain, OldCompilerGetsOneLine) {
  for (const char* name : {"scripts", "CMakeLists.txt"})
    fs::copy(Path(MULLION_SOURCE_FOLDER) / name, directory / name);
  write_program("old-g++", "echo 12.2.0");
  for (const char* script : {"scripts/run", "scripts/test"}) {
    Process shell({script}, directory.path(), {"CXX=bin/old-g++"});
    EXPECT_EQ(shell.wait(), 1);
    EXPECT_THAT(shell.output(), ::testing::MatchesRegex(
                                    "mullion: GCC 13 or later is required[^\n]*12.2.0[^\n]*\n"));
  }
}

TEST_F(Toolchain, NvccGetsNewestAcceptedHostCompiler) {
  EXPECT_EQ(find_cuda_compiler("*-9|*-14"),
            fmt::format("host compiler: {}\n", (directory / "bin/g++-14").string()));
}

TEST_F(Toolchain, UnusableToolkitIsReported) {
  EXPECT_THAT(find_cuda_compiler("none"),
              ::testing::AllOf(HasSubstr("CPU-only"), HasSubstr("unsupported GNU version")));
}

TEST_F(Toolchain, InstalledProgramRunsWithDistributionLibraries) {
  Process install({MULLION_CMAKE_COMMAND, "--install", MULLION_BINARY_DIRECTORY, "--prefix",
                   directory / "installed"});
  ASSERT_EQ(install.wait(), 0) << install.output();
  // The bare string makes the distribution's toml++ throw, through the runtime.
  Process program({"installed/bin/mullion", "render", "pattern:white", "--screen-size", "8x8",
                   "--set", "wall.fit=cover", "--out", "out"},
                  directory.path(), {"LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu"});
  EXPECT_EQ(program.wait(), 0) << program.output();
}

#ifdef MULLION_HAS_CUDA
TEST_F(Toolchain, UnsupportedPtxNamesDriver) {
  EXPECT_THAT(cuda::Error(cudaErrorUnsupportedPtxVersion).what(),
              ::testing::ContainsRegex("error 222.*NVIDIA driver .*[5-9][0-9][0-9]"));
  EXPECT_EQ(cuda::describe_required_driver(12080), "NVIDIA driver 570 or later (CUDA 12.8)");
  EXPECT_EQ(cuda::describe_required_driver(13000), "NVIDIA driver 580 or later (CUDA 13.0)");
}
#endif

}  // namespace
}  // namespace mullion::test
