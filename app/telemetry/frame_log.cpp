#include "telemetry/frame_log.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "support/error.h"
#include "support/log.h"

namespace mullion {
namespace {

constexpr std::size_t kMostQueued = 65536;
constexpr auto kFlushInterval = std::chrono::milliseconds(250);

std::string header_for(const Machine& machine) {
  std::array facts{machine.os,     machine.cpu,    machine.gpu,         machine.ram_kib,
                   machine.kernel, machine.driver, machine.cpu_governor};
  for (std::string& fact : facts) {
    std::erase_if(fact, [](char letter) { return letter == ',' || letter == '"'; });
    fact.erase(0, fact.find_first_not_of("=+-@"));  // a spreadsheet would see a formula
  }
  std::string header = fmt::format(
      "os,cpu,gpu,ram,kernel,driver,cpuscheduler\n{}\n"
      "fps,frametime,cpu_load,gpu_load,gpu_temp,gpu_core_clock,gpu_vram_used,gpu_power,"
      "process_rss,elapsed,frame,content_frame,backend,",
      fmt::join(facts, ","));
  for (const Stage& stage : kStages) header += fmt::format("{}_ms,", stage.name);
  return header + "missed,dropped,monotonic_ns,late,show_ns\n";
}

/// What was not measured is left empty.
void append_cell(std::string& text, float value, int decimals) {
  if (std::isfinite(value)) fmt::format_to(std::back_inserter(text), "{:.{}f}", value, decimals);
  text += ',';
}

void append_row(std::string& text, const FrameRecord& record, const SystemReadings& system,
                std::int64_t first_ns) {
  append_cell(text, 1000 / record.frametime_ms, 2);
  append_cell(text, record.frametime_ms, 4);
  append_cell(text, system.cpu_percent, 1);
  append_cell(text, system.gpu.load_percent.value, 0);
  append_cell(text, system.gpu.temperature_celsius.value, 0);
  append_cell(text, system.gpu.clock_mhz.value, 0);
  append_cell(text, system.gpu.memory_used_gib.value, 3);
  append_cell(text, system.gpu.power_watts.value, 0);
  append_cell(text, system.resident_gib, 3);
  fmt::format_to(std::back_inserter(text), "{},{},{},{},", record.monotonic_ns - first_ns,
                 record.frame, record.content_frame, name_of(record.backend));
  for (const Stage& stage : kStages) append_cell(text, record.*stage.milliseconds, 4);
  fmt::format_to(std::back_inserter(text), "{},{},{},{},", record.missed, record.dropped,
                 record.monotonic_ns, name_of(record.late));
  if (record.show_ns != 0) fmt::format_to(std::back_inserter(text), "{}", record.show_ns);
  text += '\n';
}

}  // namespace

FrameLog::FrameLog(const Path& wanted, const SystemMonitor& monitor, Rotation rotation)
    : monitor_(monitor), wanted_(wanted), rotation_(rotation) {
  if (is_folder(wanted)) throw Error("cannot record to {}: it is a folder", wanted.string());
  // A pipe or a device holds no recording to lose, and has no place beside it for the set-up.
  std::error_code absent;
  is_ordinary_file_ = !std::filesystem::is_other(wanted, absent);
  start_part();
  queued_.reserve(kMostQueued);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void FrameLog::start_part() {
  for (int number = last_number_ + 1;; ++number) {
    const Path path = numbered(wanted_, number);
    if (is_ordinary_file_ && is_present(setup_path_for(path))) continue;
    const int if_new = is_ordinary_file_ ? O_CREAT | O_EXCL : 0;
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | if_new, 0666);
    if (descriptor < 0 && errno == EEXIST) continue;
    if (descriptor < 0) throw Error("cannot record to {}: {}", path.string(), system_reason());
    file_ = FileHandle(descriptor);
    last_number_ = number;
    path_.set(path);
    header_ = header_for(monitor_.machine());
    first_ns_.reset();
    setup_stamp_ = {};
    return;
  }
}

void FrameLog::rotate() try {
  rows_in_part_ = 0;
  save_setup();
  const Path finished = path();
  const bool is_at_path = is_same_file(finished, fmt::format("/proc/self/fd/{}", file_.get()));
  const FileStamp setup_stamp = setup_stamp_;
  start_part();
  if (is_at_path) {
    finished_parts_.push_back({finished, stamp_of(finished), setup_stamp});
  }
  if (finished_parts_.size() >= rotation_.parts) {
    const FinishedPart& oldest = finished_parts_.front();
    // What has been edited or replaced since is the user's.
    if (stamp_of(oldest.path) == oldest.stamp) ::unlink(oldest.path.c_str());
    const Path setup_path = setup_path_for(oldest.path);
    if (stamp_of(setup_path) == oldest.setup_stamp) ::unlink(setup_path.c_str());
    finished_parts_.pop_front();
  }
  const std::scoped_lock lock(setup_mutex_);
  for (auto& [name, value] : std::exchange(setup_.changed, {})) setup_.at_start[name] = value;
  setup_is_unsaved_ = true;
} catch (const Error& error) {
  log::error("{}; the recording goes on in {}", error.what(), path().string());
}

void FrameLog::write_in_parts(std::span<const FrameRecord> records) {
  while (is_ordinary_file_ && rows_in_part_ + records.size() > rotation_.rows) {
    const std::size_t fitting = rotation_.rows - rows_in_part_;
    write_rows(records.first(fitting));
    records = records.subspan(fitting);
    rotate();
  }
  write_rows(records);
}

void FrameLog::add(const FrameRecord& record) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_) return;
  if (queued_.size() == kMostQueued) {
    ++rows_lost_;
    return;
  }
  queued_.push_back(record);
  if (queued_.size() == kMostQueued / 8) filling_up_.notify_one();
}

void FrameLog::describe(const Setup& setup) {
  const std::scoped_lock lock(setup_mutex_);
  const bool is_first = setup_.at_start.empty();
  if (is_first) setup_.at_start = setup;
  if (setup_.update(setup) || is_first) setup_is_unsaved_ = is_ordinary_file_;
}

void FrameLog::close() {
  thread_ = {};
}

void FrameLog::run(const std::stop_token& stop) {
  std::vector<FrameRecord> records;
  records.reserve(kMostQueued);
  for (bool is_last = false; !is_last; records.clear()) {
    std::unique_lock lock(mutex_);
    filling_up_.wait_for(lock, stop, kFlushInterval,
                         [this] { return queued_.size() >= kMostQueued / 8; });
    is_last = is_closed_ = stop.stop_requested();
    records.swap(queued_);
    lock.unlock();
    write_in_parts(records);
    save_setup();
  }
  file_ = FileHandle();
}

void FrameLog::save_setup() {
  std::unique_lock lock(setup_mutex_);
  if (!std::exchange(setup_is_unsaved_, false)) return;
  const SetupFile setup = setup_;
  lock.unlock();
  try {
    const Path setup_path = setup_path_for(path());
    if (is_present(setup_path) && stamp_of(setup_path) != setup_stamp_) return;  // now the user's
    write_setup(setup_path, setup);
    setup_stamp_ = stamp_of(setup_path);
  } catch (const Error& error) {
    report_failure(error.what());
    lock.lock();
    setup_is_unsaved_ = true;
  }
}

void FrameLog::write_rows(std::span<const FrameRecord> records) {
  const SystemReadings system = monitor_.latest();
  text_ = header_;
  for (const FrameRecord& record : records) {
    if (!first_ns_) first_ns_ = record.monotonic_ns;
    append_row(text_, record, system, *first_ns_);
  }
  const std::size_t written = file_.write(text_);
  std::size_t rows = records.size();
  std::size_t kept = written;
  if (written < text_.size()) {
    report_failure(fmt::format("cannot write {}: {}", path().string(), system_reason()));
    // Only whole lines stay, so that the log can be read, and can go on when there is room again.
    kept =
        written < header_.size() ? 0 : std::string_view(text_).substr(0, written).rfind('\n') + 1;
    const off_t size = ::lseek(file_.get(), 0, SEEK_END) - static_cast<off_t>(written - kept);
    if (is_ordinary_file_ && ::ftruncate(file_.get(), size) != 0) kept = 0;
    rows = static_cast<std::size_t>(std::ranges::count(
        std::string_view(text_).substr(0, kept).substr(std::min(kept, header_.size())), '\n'));
  }
  if (kept > 0) header_.clear();
  rows_written_ += rows;
  rows_in_part_ += rows;
  rows_lost_ += records.size() - rows;
}

void FrameLog::report_failure(const std::string& reason) {
  if (std::exchange(has_reported_failure_, true)) return;
  log::error("{}; the picture goes on, and so will the recording when it can", reason);
}

}  // namespace mullion
