#include "support/version.h"

namespace mullion {

std::string_view version() {
  return MULLION_VERSION;
}

}  // namespace mullion
