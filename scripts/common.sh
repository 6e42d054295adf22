# shellcheck shell=bash disable=SC2034
# Shared by the scripts that install and build. They run under `set -euo pipefail`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

app_packages=(
  g++ ninja-build pkgconf python3-glad
  libglfw3-dev libgl-dev libgl1-mesa-dri libx11-dev libxrandr-dev
  libimgui-dev libfreetype-dev libfontconfig-dev
  fonts-inter fonts-droid-fallback
  libstb-dev libspdlog-dev libhwy-dev libtbb-dev
  libavcodec-dev libavfilter-dev libavformat-dev libswresample-dev libswscale-dev
  liblcms2-dev libeigen3-dev libsdl2-dev
  libtomlplusplus-dev libcli11-dev nlohmann-json3-dev
  libmicrohttpd-dev liblo-dev libsystemd-dev libxss-dev libcpp-httplib-dev libgstreamer1.0-dev
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev xvfb xdotool ffmpeg
  xserver-xorg-video-dummy x11-xserver-utils liblo-tools openbox fluxbox i3-wm openssl acl)
sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22)
bench_packages=(libopencv-imgproc-dev)

say() { printf 'mullion: %s\n' "$*" >&2; }

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    [[ -f $root/build/build.ninja ]] ||
      say "this system has no apt. Mullion needs its equivalents of these Debian packages: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      say "there is no sudo. As root, run: apt-get install ${missing[*]}"
      exit 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || say "some package lists are out of date; going on"
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

# install_build_dependencies [EXTRA_PACKAGE...]
install_build_dependencies() {
  require_compiler
  install_missing "${app_packages[@]}" "$@"
}

has_nvidia_card() {
  local device
  for device in /sys/bus/pci/devices/*; do
    grep -qsx 0x10de "$device/vendor" && grep -qs '^0x03' "$device/class" && return 0
  done
  [[ -e /dev/nvidiactl || -e /usr/lib/wsl/lib/libcuda.so ]]
}

# build_sanitized PRESET TARGET...
build_sanitized() {
  install_build_dependencies "${test_packages[@]}" "${sanitizer_packages[@]}"
  configure_preset "$1" "$root/build-$1"
  cmake --build "$root/build-$1" --target "${@:2}" >&2
}

# build PRESET TARGET...
# It configures every time, which takes under a second and notices a new CUDA Toolkit.
build() {
  local preset=$1
  shift
  configure_preset "$preset" "$root/build"
  if has_nvidia_card && grep -q '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$root/build/CMakeCache.txt"; then
    say "this machine has an NVIDIA card but no usable CUDA Toolkit, so the build is for the CPU." \
      "Install version 12 or 13 (nvidia-cuda-toolkit on Debian 13 and Ubuntu, else" \
      "https://developer.nvidia.com/cuda-downloads) and run this again."
  fi
  cmake --build "$root/build" --target "$@" >&2
}
