// Linked into the program and the tests in the sanitizer presets alone.
#include <oneapi/tbb/global_control.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers' names.
#if __has_feature(thread_sanitizer)
// The distribution's oneTBB is not instrumented, so the order that it gives its workers is
// invisible, and each tile would look like a race. Mullion's own threads all still run.
const tbb::global_control no_workers(tbb::global_control::max_allowed_parallelism, 1);
#endif

/// Mesa's driver would be unloaded before leaks are counted, and all that it holds would count.
extern "C" int dlclose(void* /*library*/) {
  return 0;
}

extern "C" const char* __tsan_default_options() {
  return "halt_on_error=1 ignore_noninstrumented_modules=1";
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
