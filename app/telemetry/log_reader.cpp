#include "telemetry/log_reader.h"

#include <algorithm>

#include "support/csv.h"
#include "support/error.h"
#include "support/log.h"
#include "support/text.h"

namespace mullion {
namespace {

constexpr std::size_t kMaxLogBytes = 2048 * kMebibyte;
constexpr double kMaxValue = 1e9;

class LogParser {
 public:
  LogParser(std::string_view text, std::string_view file) : table_(text, file), file_(file) {}

  std::vector<FrameRecord> parse() {
    find_columns();
    std::vector<FrameRecord> frames;
    while (table_.next_row() && !table_.is_cut_off()) frames.push_back(parse_row());
    if (frames.empty()) throw Error("{}: the log has no frames", file_);
    return frames;
  }

 private:
  void find_columns() {
    if (!table_.find_header([this] { return table_.column({"frametime"}) != CsvReader::kAbsent; }))
      throw Error("{}: not a frame log; none of its first lines has a frametime column", file_);
    frametime_ = table_.column({"frametime"});
    backend_ = table_.column({"backend"});
    missed_ = table_.column({"missed"});
    dropped_ = table_.column({"dropped"});
    frame_ = table_.column({"frame"});
    late_ = table_.column({"late"});
    std::ranges::transform(kStages, stages_.begin(), [this](const Stage& stage) {
      return table_.column({fmt::format("{}_ms", stage.name)});
    });
  }

  [[nodiscard]] float number(std::size_t column, float if_empty) const {
    if (table_.cell(column).empty()) return if_empty;
    return static_cast<float>(table_.number(column, 0, kMaxValue));
  }

  /// `names` are in the order of the enum, and `rule` is for the message.
  template <typename Enum>
  [[nodiscard]] Enum named(std::size_t column, std::span<const std::string_view> names,
                           Enum if_empty, std::string_view rule) const {
    const std::string_view name = table_.cell(column);
    if (name.empty()) return if_empty;
    const auto found = std::ranges::find(names, ascii_lower(name));
    if (found == names.end()) table_.fail(fmt::format("{}, not \"{}\"", rule, shortened(name)));
    return static_cast<Enum>(found - names.begin());
  }

  [[nodiscard]] FrameRecord parse_row() const {
    FrameRecord record{.frametime_ms = number(frametime_, 0),
                       .missed = static_cast<int>(number(missed_, 0)),
                       .dropped = static_cast<int>(number(dropped_, 0)),
                       .backend = named(backend_, kBackendNames, BackendKind::kUnknown,
                                        "backend must be cuda or cpu"),
                       .late = named(late_, kLateNames, Late::kNothing,
                                     "late must be decode, upload, process or present")};
    if (record.late != Late::kNothing && !table_.cell(frame_).empty())
      record.frame = static_cast<std::int64_t>(table_.number(frame_, 0, kMaxValue * kMaxValue));
    if (record.frametime_ms == 0) table_.fail("frametime must be above 0");
    for (std::size_t stage = 0; stage < kStages.size(); ++stage) {
      record.*kStages.at(stage).milliseconds = number(stages_.at(stage), kNotMeasured);
    }
    return record;
  }

  CsvReader table_;
  std::string_view file_;
  std::size_t frametime_ = 0;
  std::size_t backend_ = 0;
  std::size_t missed_ = 0;
  std::size_t dropped_ = 0;
  std::size_t frame_ = 0;
  std::size_t late_ = 0;
  std::array<std::size_t, kStages.size()> stages_{};
};

}  // namespace

RecordedRun read_log(const Path& path) {
  RecordedRun run{.name = path.string()};
  run.frames = LogParser(read_text_file(path, kMaxLogBytes), run.name).parse();
  try {
    if (is_present(setup_path_for(path))) run.setup = read_setup(setup_path_for(path));
  } catch (const Error& error) {
    log::warning("{}; the report goes on without that set-up", error.what());
  }
  return run;
}

}  // namespace mullion
