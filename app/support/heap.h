// Keeps glibc's heaps from growing over weeks. Each thread that opens a clip gets one, and left to
// themselves they hold on to what is freed.
#pragma once

#include <malloc.h>

namespace mullion {

/// Frames are then mapped one by one, and go back to the system when they are freed.
inline void keep_frames_off_the_heap() {
  constexpr int kMappedFromBytes = 128 * 1024;
  ::mallopt(M_MMAP_THRESHOLD, kMappedFromBytes);
}

/// Gives back the pages that smaller things have left empty.
inline void trim_heaps() {
  ::malloc_trim(0);
}

}  // namespace mullion
