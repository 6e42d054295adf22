#include "engine/frame_renderer.h"

#include "support/log.h"

namespace mullion {
namespace {

void note_times(FrameRecord& record, const StageTimes& times) {
  record.upload_ms = times.upload_ms;
  record.process_ms = times.process_ms;
  record.interop_ms = times.interop_ms;
}

}  // namespace

FrameRenderer::FrameRenderer(BackendPair backends, bool has_textures)
    : backends_(std::move(backends)), has_textures_(has_textures) {}

std::optional<FrameRenderer::Ticket> FrameRenderer::render(const Scene& scene, Instant moment,
                                                           FrameRecord& record) {
  const Inputs inputs = choose_inputs(scene, moment, record);
  record.backend = inputs.backend;
  const bool is_measured = scene.uncapped || scene.log || comparison_;
  if ((inputs == shown_ && !is_measured) || inputs == failed_) return std::nullopt;
  if (inputs.wall->screens().empty()) {  // a node that has been given none yet
    shown_ = inputs;
    textures_ = has_textures_ ? ring_.acquire({}) : nullptr;
    if (textures_) ring_.finish(*textures_);
    comparison_.reset();
    return std::nullopt;
  }
  try {
    return render_with_fallback(inputs, record);
  } catch (const std::exception& error) {
    if (!shown_.frame) throw;
    if (!failed_.frame) log::error("cannot render, so the last picture stays: {}", error.what());
    failed_ = inputs;
    comparison_.reset();
    return std::nullopt;
  }
}

std::optional<FrameRenderer::Ticket> FrameRenderer::render_with_fallback(Inputs inputs,
                                                                         FrameRecord& record) {
  inputs.wall->place(inputs.frame->view().shape.size, inputs.frame->geometry, plan_);
  const auto acquire = [&] {
    return has_textures_ ? ring_.acquire(inputs.wall->resolutions()) : nullptr;
  };
  if (inputs.backend == BackendKind::kCuda) {
    auto textures = acquire();  // its failure is not CUDA's
    try {
      return render_inputs(inputs, std::move(textures), record);
    } catch (const std::exception& error) {
      handle_cuda_failure(error);
      record.backend = inputs.backend = BackendKind::kCpu;
    }
  }
  return render_inputs(inputs, acquire(), record);
}

FrameRenderer::Inputs FrameRenderer::choose_inputs(const Scene& scene, Instant moment,
                                                   FrameRecord& record) {
  if (shown_.frame &&
      std::exchange(comparisons_started_, scene.comparisons_asked) != scene.comparisons_asked &&
      backends_.cuda() != nullptr) {
    comparison_.emplace();
    comparison_result_.reset();
  }
  Inputs inputs = shown_;
  const Player* player = nullptr;
  if (comparison_) {
    inputs.backend = comparison_->next();
  } else {
    player = scene.player.get();
    const bool has_new_sizes =
        shown_.wall && shown_.wall->resolutions() != scene.wall->resolutions();
    if (scene.backend == BackendKind::kCpu || has_new_sizes) cuda_refusal_.clear();
    inputs = {scene.wall, scene.player->frame_at(moment),
              cuda_refusal_.empty() ? backends_.nearest_to(scene.backend).info().kind
                                    : BackendKind::kCpu};
  }
  const bool is_new = inputs.frame != shown_.frame;
  record.content_frame = inputs.frame->index;
  record.decode_ms = is_new ? inputs.frame->decode_ms : 0;
  if (player != nullptr && player->was_late()) record.late = Late::kDecode;
  if (std::exchange(last_player_, player) == player && is_new && shown_.frame && !failed_.frame) {
    record.dropped =
        static_cast<int>(std::max<std::int64_t>(inputs.frame->tick - shown_.frame->tick - 1, 0));
  }
  return inputs;
}

std::optional<FrameRenderer::Ticket> FrameRenderer::render_inputs(
    const Inputs& inputs, std::shared_ptr<TextureSet> textures, FrameRecord& record) {
  const RenderJob job{inputs.frame, plan_, textures.get(), comparison_.has_value()};
  Backend& backend = backends_.nearest_to(inputs.backend);
  const std::uint64_t number = backend.render(job);
  if (textures) {
    textures->has_10_bits = inputs.wall->options().has_10_bits;
    textures->screens = inputs.wall->screens();
    ring_.finish(*textures);
  }
  textures_ = std::move(textures);
  shown_ = inputs;
  failed_ = {};
  if (!comparison_) return Ticket{inputs.backend, number};

  // A compared frame is waited for at once, so that the two back ends never overlap.
  const StageTimes times = backend.finish(number);
  note_times(record, times);
  advance_comparison(job, times);
  return std::nullopt;
}

void FrameRenderer::advance_comparison(const RenderJob& job, const StageTimes& times) {
  if (!comparison_) return;
  comparison_->add(times);
  if (!comparison_->has_all_times()) return;
  try {
    comparison_result_ = comparison_->conclude(job, *backends_.cuda(), backends_.cpu());
    comparison_.reset();
  } catch (const std::exception& error) {
    handle_cuda_failure(error);
  }
}

void FrameRenderer::collect(const Ticket& ticket, FrameRecord& record) {
  if (ticket.backend == BackendKind::kCpu) {
    note_times(record, backends_.cpu().finish(ticket.number));
  } else if (Backend* cuda = backends_.cuda()) {
    try {
      note_times(record, cuda->finish(ticket.number));
    } catch (const std::exception& error) {
      handle_cuda_failure(error);
    }
  }
}

void FrameRenderer::handle_cuda_failure(const std::exception& error) {
  if (backends_.cuda()->survives_failure()) {
    cuda_refusal_ = error.what();
    log::error("CUDA cannot render this, and the CPU has taken over: {}", cuda_refusal_);
  } else {
    backends_.retire_cuda(error.what());
  }
  ring_.discard_all();
  comparison_.reset();
}

void FrameRenderer::report(EngineStatus& status) const {
  status.cpu = backends_.cpu().info();
  if (const Backend* cuda = backends_.cuda()) {
    status.cuda = cuda->info();
  } else {
    status.cuda.reset();
  }
  status.cuda_problem = cuda_refusal_.empty() ? backends_.cuda_problem() : cuda_refusal_;
  status.active = shown_.backend;
  status.has_lost_cuda = backends_.has_lost_cuda();
  status.content = shown_.frame ? shown_.frame->view().shape.size : Size{};
  status.decodes_on_gpu = shown_.frame && shown_.frame->is_on_device;
  status.comparison_progress = comparison_ ? std::optional(comparison_->progress()) : std::nullopt;
  status.comparison = comparison_result_;
}

}  // namespace mullion
