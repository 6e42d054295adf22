# shellcheck shell=bash disable=SC2154
# Checks the C++ compiler and provides CMake. common.sh sources it, and defines what it calls.

minimum_cmake_version=$(sed -n 's/^cmake_minimum_required(VERSION \(.*\))$/\1/p' "$root/CMakeLists.txt")
minimum_gcc_version=$(sed -n 's/^set(minimum_gcc_version \(.*\))$/\1/p' "$root/CMakeLists.txt")

# is_version_at_least VERSION MINIMUM
is_version_at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# get_compiler_version COMMAND_WORD...
# Prints nothing where there is no such compiler.
get_compiler_version() { "$@" -dumpversion 2>/dev/null || true; }

is_cmake_supported() {
  is_version_at_least "$(cmake --version 2>/dev/null | sed -n '1s/.* //p')" "$minimum_cmake_version"
}

# get_cache_entry BUILD_DIRECTORY NAME
get_cache_entry() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt" 2>/dev/null || true; }

# is_cache_supported BUILD_DIRECTORY
# Whether it was configured with a supported CMake and a supported compiler.
is_cache_supported() {
  local major minor compiler
  major=$(get_cache_entry "$1" CMAKE_CACHE_MAJOR_VERSION)
  minor=$(get_cache_entry "$1" CMAKE_CACHE_MINOR_VERSION)
  compiler=$(get_cache_entry "$1" CMAKE_CXX_COMPILER)
  is_version_at_least "${major:-0}.$minor" "$minimum_cmake_version" &&
    is_version_at_least "$(get_compiler_version "$compiler")" "$minimum_gcc_version"
}

# Exits unless the compiler that the build will use is supported.
require_compiler() {
  is_cache_supported "$root/build" && return
  local compiler version
  read -ra compiler <<<"${CXX:-c++}"
  [[ -n ${CXX-} ]] || command -v c++ >/dev/null || install_missing g++
  version=$(get_compiler_version "${compiler[@]}")
  is_version_at_least "$version" "$minimum_gcc_version" && return
  say "GCC $minimum_gcc_version or later is required (16 is recommended), but ${compiler[*]} is" \
    "${version:+version }${version:-not installed}; install it, and set CXX if it is not the default"
  exit 1
}

# Puts a supported CMake on PATH: the system's, or else Kitware's wheel under the build directory.
require_cmake() {
  is_cmake_supported && return
  local wheel_directory=$root/build/cmake-wheel
  PATH=$wheel_directory/cmake/data/bin:$PATH
  is_cmake_supported && return
  python3 -m pip --version &>/dev/null || install_missing python3-pip
  say "installing CMake $minimum_cmake_version in $wheel_directory"
  python3 -m pip install --quiet --disable-pip-version-check --upgrade --only-binary=:all: \
    --target "$wheel_directory" "cmake~=$minimum_cmake_version.0" >&2 || {
    say "CMake $minimum_cmake_version or later is required, and pip could not install it"
    exit 1
  }
  hash -r
}

# configure_preset PRESET BUILD_DIRECTORY
configure_preset() {
  local arguments=()
  require_cmake
  is_cache_supported "$2" || arguments+=(--fresh)
  cmake -S "$root" --preset "$1" --log-level=NOTICE "${arguments[@]}" >/dev/null
}
