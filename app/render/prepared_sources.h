#pragma once

#include <vector>

#include "render/backend.h"

namespace mullion {

/// The content at each size that a plan samples it at. What a still needed is kept, so moving a
/// slider does not shrink it again.
template <typename Preparer>
class PreparedSources {
 public:
  /// `content` is the job's frame where the back end can read it, and `arguments` are a Preparer's.
  template <typename... Arguments>
  std::span<const ContentView> update(const RenderJob& job, const ContentView& content,
                                      Arguments... arguments) {
    const std::vector<Size>& sizes = job.plan.sources;
    const bool is_new = std::exchange(frame_, 0) != job.frame->id || job.uploads_again;
    views_.resize(sizes.size());
    while (preparers_.size() < sizes.size()) preparers_.emplace_back(arguments...);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      if (!content.needs_prepare(sizes[index])) {
        views_[index] = content;
      } else if (is_new || views_[index].shape.size != sizes[index]) {
        views_[index] = preparers_[index].prepare(content, sizes[index]);
      }
    }
    frame_ = job.frame->id;
    return views_;
  }

 private:
  std::vector<Preparer> preparers_;
  std::vector<ContentView> views_;
  std::uint64_t frame_ = 0;
};

}  // namespace mullion
