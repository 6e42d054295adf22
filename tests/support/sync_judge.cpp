#include "tests/support/sync_judge.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/csv.h"

namespace mullion::test {
namespace {

constexpr std::int64_t kSecond = 1'000'000'000;

struct Row {
  std::int64_t host_ns;
  std::int64_t show_ahead_ns;  // of the host
  std::int64_t frame;
  std::size_t log;
  bool is_last = false;
};

std::vector<Row> read_rows(const NodeLog& log, std::size_t number, double grace) {
  const std::string text = read_file(log.path, 256 * kMebibyte);
  CsvReader table(text, "log");
  std::vector<Row> rows;
  if (!table.find_header([&] { return table.column({"show_ns"}) != CsvReader::kAbsent; }))
    return rows;
  const auto whole = [&](const char* name) {
    return std::stoll(std::string(table.cell(table.column({name}))));
  };
  while (table.next_row()) {
    const Duration own(whole("monotonic_ns") - log.clock_offset * kSecond);
    const std::int64_t host_ns = (own + log.drift.lost_by(Instant(own))).count();
    if (static_cast<double>(whole("elapsed")) >= grace * kSecond)
      rows.push_back({host_ns, whole("show_ns") - host_ns, whole("content_frame"), number});
  }
  if (!rows.empty()) rows.back().is_last = true;
  return rows;
}

/// Counts frames along what the leader showed, so that the two sides of a seek are one apart.
class Sequence {
 public:
  Sequence(const std::vector<Row>& leaders, std::int64_t clip_frames) : clip_frames_(clip_frames) {
    for (std::size_t index = 1; index < leaders.size(); ++index) {
      if (in_loop(leaders[index - 1].frame, leaders[index].frame) > 20)
        seeks.emplace_back(leaders[index - 1], leaders[index]);
    }
  }

  [[nodiscard]] std::int64_t apart(std::int64_t a, std::int64_t b, std::int64_t host_ns) const {
    std::int64_t frames = in_loop(a, b);
    for (const auto& [from, to] : seeks) {
      if (std::abs(host_ns - to.host_ns) > kSecond) continue;
      frames = std::min({frames, in_loop(a, from.frame) + 1 + in_loop(to.frame, b),
                         in_loop(b, from.frame) + 1 + in_loop(to.frame, a)});
    }
    return frames;
  }

  std::vector<std::pair<Row, Row>> seeks;

 private:
  [[nodiscard]] std::int64_t in_loop(std::int64_t a, std::int64_t b) const {
    return std::min(std::abs(a - b), clip_frames_ - std::abs(a - b));
  }

  std::int64_t clip_frames_;
};

}  // namespace

Verdict judge_sync(const std::vector<NodeLog>& logs, std::int64_t clip_frames, double grace) {
  std::vector<Row> all = read_rows(logs.front(), 0, grace);
  const Sequence sequence(all, clip_frames);
  Verdict verdict{.seeks = static_cast<int>(sequence.seeks.size())};
  for (std::size_t number = 1; number < logs.size(); ++number) {
    std::vector<double> errors;
    for (const Row& row : read_rows(logs[number], number, grace)) {
      errors.push_back(
          std::abs(static_cast<double>(row.show_ahead_ns - all.front().show_ahead_ns)) / 1e6);
      all.push_back(row);
    }
    std::ranges::sort(errors);
    verdict.clock_error_p99_ms =
        std::max(verdict.clock_error_p99_ms, errors.at(errors.size() * 99 / 100));
    verdict.worst_clock_error_ms = std::max(verdict.worst_clock_error_ms, errors.back());
  }
  std::ranges::sort(all, {}, &Row::host_ns);
  std::map<std::size_t, std::int64_t> on_show;
  for (std::size_t index = 0; index + 1 < all.size(); ++index) {
    const Row& row = all[index];
    on_show[row.log] = row.frame;
    std::int64_t apart = 0;
    for (const auto& [one, a] : on_show) {
      for (const auto& [other, b] : on_show)
        apart = std::max(apart, sequence.apart(a, b, row.host_ns));
    }
    const double seconds = on_show.size() > 1
                               ? static_cast<double>(all[index + 1].host_ns - row.host_ns) / kSecond
                               : 0;
    verdict.most_frames_apart = std::max(verdict.most_frames_apart, apart);
    verdict.seconds += seconds;
    verdict.share_apart += apart > 0 ? seconds : 0;
    if (row.is_last) on_show.erase(row.log);
  }
  verdict.share_apart /= verdict.seconds;
  return verdict;
}

}  // namespace mullion::test
