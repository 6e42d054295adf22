#include "telemetry/report.h"

#include <fmt/core.h>

#include "cli/arguments.h"
#include "support/atomic_file.h"
#include "support/page.h"

namespace mullion::cli {

int report(const ReportArguments& arguments) {
  if (!arguments.html.empty()) check_page_replaceable(arguments.html);
  std::vector<RecordedRun> runs;
  runs.reserve(arguments.logs.size());
  for (const std::string& log : arguments.logs) runs.push_back(read_log(log));
  const Report findings = make_report(runs);
  fmt::print("{}", to_text(findings));
  if (!arguments.html.empty()) write_atomically(arguments.html, to_html(findings, runs));
  return kSuccess;
}

}  // namespace mullion::cli
