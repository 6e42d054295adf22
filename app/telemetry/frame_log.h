// Records frames to a CSV file in MangoHud's layout, from a thread of its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "telemetry/setup.h"
#include "telemetry/system_monitor.h"

namespace mullion {

/// A long recording goes on in the next free name, and its oldest parts are removed.
struct Rotation {
  std::size_t rows = 1'000'000;  // a spreadsheet can still open that many
  std::size_t parts = 20;
};

/// Thread-safe.
class FrameLog {
 public:
  /// Takes the next free name where `wanted` exists. `monitor` must live until close().
  /// Throws Error where no file can be made.
  FrameLog(const Path& wanted, const SystemMonitor& monitor, Rotation rotation = {});
  FrameLog(const FrameLog&) = delete;
  FrameLog& operator=(const FrameLog&) = delete;
  ~FrameLog() { close(); }

  /// Neither allocates nor waits for the disk. Ignored after close().
  void add(const FrameRecord& record);
  /// The first call gives the set-up at the start, and later ones what has changed.
  void describe(const Setup& setup);
  /// Writes what is left, and waits for that.
  void close();

  /// Of the part being written.
  [[nodiscard]] Path path() const { return path_.get(); }
  [[nodiscard]] std::size_t rows_written() const { return rows_written_; }
  /// To a full disk, or to one that was too slow.
  [[nodiscard]] std::size_t rows_lost() const { return rows_lost_; }

 private:
  struct FinishedPart {
    Path path;
    FileStamp stamp;
    FileStamp setup_stamp;
  };

  void run(const std::stop_token& stop);
  void start_part();
  void rotate();
  void write_in_parts(std::span<const FrameRecord> records);
  void write_rows(std::span<const FrameRecord> records);
  void save_setup();
  void report_failure(const std::string& reason);

  const SystemMonitor& monitor_;
  Path wanted_;
  Rotation rotation_;
  Shared<Path> path_;
  FileHandle file_;
  bool is_ordinary_file_ = true;
  std::atomic<std::size_t> rows_written_ = 0;
  std::atomic<std::size_t> rows_lost_ = 0;

  std::mutex mutex_;
  std::condition_variable_any filling_up_;
  std::vector<FrameRecord> queued_;
  bool is_closed_ = false;

  std::mutex setup_mutex_;  // apart, so that add() never waits for text to be copied
  SetupFile setup_;
  bool setup_is_unsaved_ = false;

  // The writing thread's own.
  int last_number_ = 0;
  FileStamp setup_stamp_{};                  // of the current part's set-up file, as last written
  std::deque<FinishedPart> finished_parts_;  // oldest first
  std::size_t rows_in_part_ = 0;
  std::string header_;  // until it is written
  std::string text_;
  std::optional<std::int64_t> first_ns_;
  bool has_reported_failure_ = false;

  std::jthread thread_;
};

}  // namespace mullion
