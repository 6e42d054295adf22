#include "render/device_tables.h"

#include <algorithm>

#include "kernels/cuda/error.h"
#include "kernels/cuda/resources.h"

namespace mullion {

std::span<const ScreenConstants> DeviceTables::update(const RenderPlan& plan, cudaStream_t stream) {
  const auto copy_of = [this](const void* bytes) {
    return std::ranges::find(copies_, bytes, [](const Copy& copy) { return copy.of.bytes.get(); });
  };
  const auto is_stale = [&plan](const Copy& copy) {
    return std::ranges::count(plan.tables, copy.of.bytes, &Table::bytes) == 0;
  };
  for (const Table& table : plan.tables) {
    if (copy_of(table.bytes.get()) != copies_.end()) continue;
    // A drag replaces a table by one of the same size, and the stream keeps the two uses apart.
    auto copy = std::ranges::find_if(
        copies_, [&](const Copy& old) { return old.of.size == table.size && is_stale(old); });
    if (copy == copies_.end())
      copy = copies_.insert(copy, {{}, allocate(table.size, cuda::device_memory())});
    cuda::check(cudaMemcpyAsync(copy->memory.get(), table.bytes.get(), table.size,
                                cudaMemcpyHostToDevice, stream));
    copy->of = table;
  }
  std::erase_if(copies_, is_stale);  // freeing waits for the jobs in flight

  screens_ = plan.screens;
  const auto move_to_device = [&]<typename T>(const T*& table) {
    if (table != nullptr) table = reinterpret_cast<const T*>(copy_of(table)->memory.get());
  };
  for (ScreenConstants& screen : screens_) screen.tables.for_each(move_to_device);
  return screens_;
}

}  // namespace mullion
