// How the show is going, for a control system or a monitoring one.
#pragma once

#include "engine/session.h"
#include "remote/json.h"

namespace mullion::remote {

[[nodiscard]] Json status_of(Session& session);
[[nodiscard]] Json pattern_of(Session& session);
[[nodiscard]] Json preset_names(const Wall& wall);

/// In Prometheus's text format.
[[nodiscard]] std::string metrics_of(Session& session);

}  // namespace mullion::remote
