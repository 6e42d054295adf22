// The output thread's pixel work: which frame, on which back end, into which textures.
#pragma once

#include "engine/scene.h"
#include "render/backend_pair.h"

namespace mullion {

/// For the output thread alone, with its OpenGL context current if there is one.
class FrameRenderer {
 public:
  /// A job whose times have not been read yet.
  struct Ticket {
    BackendKind backend;
    std::uint64_t number;
  };

  FrameRenderer(BackendPair backends, bool has_textures);

  /// Renders the scene at `moment`, and fills in what `record` says of that. Where CUDA fails, the
  /// CPU renders the same frame. Where the CPU fails too, the last picture stays; if there is
  /// none, this throws.
  std::optional<Ticket> render(const Scene& scene, Instant moment, FrameRecord& record);

  /// Fills in the job's times. Call it at most Backend::kJobsInFlight frames after render().
  void collect(const Ticket& ticket, FrameRecord& record);

  /// The last picture. Null without OpenGL.
  [[nodiscard]] const std::shared_ptr<TextureSet>& textures() const { return textures_; }
  /// Its text reuses the memory in `status`, so this allocates only when some grows.
  void report(EngineStatus& status) const;

 private:
  /// What a picture depends on.
  struct Inputs {
    std::shared_ptr<const BakedWall> wall;
    std::shared_ptr<const Frame> frame;
    BackendKind backend = BackendKind::kCpu;

    bool operator==(const Inputs&) const = default;
  };

  Inputs choose_inputs(const Scene& scene, Instant moment, FrameRecord& record);
  std::optional<Ticket> render_with_fallback(Inputs inputs, FrameRecord& record);
  std::optional<Ticket> render_inputs(const Inputs& inputs, std::shared_ptr<TextureSet> textures,
                                      FrameRecord& record);
  void advance_comparison(const RenderJob& job, const StageTimes& times);
  void handle_cuda_failure(const std::exception& error);

  BackendPair backends_;
  bool has_textures_;
  TextureRing ring_;
  std::shared_ptr<TextureSet> textures_;
  RenderPlan plan_;
  Inputs shown_;
  const Player* last_player_ = nullptr;  // only ever compared
  Inputs failed_;                        // what not even the CPU could render
  /// Why CUDA, though it works, is left out until the wall's sizes change or it is asked for anew.
  std::string cuda_refusal_;

  int comparisons_started_ = 0;
  std::optional<Comparison> comparison_;
  std::optional<ComparisonResult> comparison_result_;
};

}  // namespace mullion
