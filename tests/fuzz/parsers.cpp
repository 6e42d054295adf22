#include "tests/fuzz/parsers.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "colour/cube.h"
#include "colour/readings.h"
#include "colour/uniformity.h"
#include "display/monitor_binding.h"
#include "media/stills/metadata.h"
#include "nodes/protocol.h"
#include "remote/osc.h"
#include "support/error.h"
#include "support/text.h"
#include "telemetry/report.h"
#include "wall/arrange.h"
#include "wall/autosave.h"
#include "wall/merge.h"
#include "wall/presets.h"
#include "wall/wall_reader.h"
#include "wall/wall_writer.h"

namespace mullion::test {
namespace {

using namespace std::string_view_literals;

/// The same file every time, in memory.
Path as_file(std::string_view bytes) {
  static const FileHandle file(::memfd_create("input", MFD_CLOEXEC));
  if (::ftruncate(file.get(), 0) != 0 || ::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0)
    throw std::runtime_error(system_reason());
  return fmt::format("/proc/self/fd/{}", file.get());
}

void cube(std::string_view bytes) {
  static_cast<void>(read_cube(as_file(bytes)));
}

void readings(std::string_view bytes) {
  static_cast<void>(read_readings(as_file(bytes)));
}

void uniformity(std::string_view bytes) {
  static_cast<void>(Uniformity::read_table(as_file(bytes)).gain_at({0.3, 0.9}));
}

void frame_log(std::string_view bytes) {
  const RecordedRun run = read_log(as_file(bytes));
  static_cast<void>(to_html(make_report({&run, 1}), {&run, 1}));
}

void image_tags(std::string_view bytes) {
  static_cast<void>(read_metadata(bytes));
}

void edid(std::string_view bytes) {
  static_cast<void>(
      identity_from_edid({reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()}));
}

/// Also the writer, which works on the text that it is given.
void wall(std::string_view bytes) {
  if (bytes.starts_with("--set ")) {
    const Assignment assignment = parse_assignment(bytes.substr(6));
    if (parse_assignment(to_text(assignment)) != assignment) throw std::logic_error("it changed");
    return;
  }
  if (bytes.starts_with("# unsaved")) static_cast<void>(parse_unsaved(bytes, "wall"));
  const Wall read = parse_wall(bytes, "wall");
  const Wall edited =
      with_preset_stored(applied(read, {{"all", "gain", 0.5}, {"wall", "fit", "cover"}}), "day");
  Wall longer = applied(with_screen_added(read), {});
  longer.presets.clear();
  try {
    for (const Wall& each : {edited, longer, merge(read, edited, longer).wall})
      static_cast<void>(format_wall(each, bytes));
  } catch (const Error& error) {
    throw std::logic_error(error.what());  // a file that opens must also save
  }
}

/// Each line is a call: G, P or D for its verb, then its path, then any value.
void remote_calls(std::string_view bytes) {
  static const Wall wall = with_preset_stored(make_grid({2, 1}, {16, 16}), "day");
  static Session session(Document(wall), {.content = Content{.pattern = &find_pattern("black")}},
                         {.backend = BackendChoice::kCpu});
  session.document() = Document(wall);
  remote::Api api(session);
  while (!bytes.empty()) {
    std::string_view line = take_line(bytes, '\n');
    const std::string_view verb = take_line(line, ' ');
    const std::string_view path = take_line(line, ' ');
    if (verb == "E") static_cast<void>(remote::Endpoint::parse(path).text());
    if (verb == "S") static_cast<void>(remote::Subnet::parse(std::string(path)).holds({}));
    if (verb == "G") static_cast<void>(remote::to_text(api.answer({remote::Verb::kRead, path})));
    if (verb == "D") api.answer({remote::Verb::kDo, path});
    if (verb == "P" && !path.contains("recording"))  // it would make files
      api.answer({remote::Verb::kSet, path, remote::parse_json(line)});
  }
  if (parse_wall(format_wall(session.document().wall()), "wall") != session.document().wall())
    throw std::logic_error("the calls have made a wall that cannot be saved");
}

void osc(std::string_view bytes) {
  for (const remote::OscMessage& message : remote::parse_osc(bytes))
    static_cast<void>(remote::format_osc(message.path, message.arguments));
}

/// A follower's report, or two of a leader's states in turn, a line each.
void node_messages(std::string_view bytes) {
  if (bytes.starts_with(' ')) {
    static_cast<void>(nodes::format_report(nodes::parse_report(bytes)));
    return;
  }
  const nodes::LeaderState first = nodes::parse_state(take_line(bytes, '\n'), {});
  const nodes::LeaderState second = nodes::parse_state(bytes, first);
  if (*nodes::parse_state(
           nodes::format_state(second, {.run = second.versions.run + "?"}, first.wall.get()), first)
           .wall != *second.wall)
    throw std::logic_error("the wall changed on its way");
}

std::vector<std::string_view> node_seeds() {
  static const std::array<std::string, 2> seeds = [] {
    const Wall before = make_grid({2, 1}, {8, 8});
    nodes::LeaderState state;
    state.versions = {.run = "a", .wall = 1};
    state.wall = std::make_shared<Wall>(before);
    state.order = std::make_shared<Order>(Order{1, {.paths = {"a"}}, 8, 25});
    state.files = std::make_shared<nodes::Manifest>(nodes::Manifest{{"a/b", {"b", 1, "c"}}});
    state.controls.overlays.handles.emplace_back();
    state.position.emplace();
    const std::string first = nodes::format_state(state, {}, nullptr);
    state.wall = std::make_shared<Wall>(applied(before, {{"1", "blur", 1.0}}));
    nodes::FollowerReport report;
    report.show.emplace();
    return std::array{first + '\n' + nodes::format_state(state, {.run = "a"}, &before),
                      ' ' + nodes::format_report(report)};
  }();
  return {seeds.begin(), seeds.end()};
}

constexpr auto kWall =
    "version = 1\n[wall]\nplaylist = ['a.mp4']\n[presets]\nnight = [\n  'all.gain=0.4', # dim\n]\n"
    "[[screen]] # left\nname = \"a\"\nresolution = [8, 8]\ngain = [1, 0.9, 1]\n"
    "[[screen]]\nresolution = [8, 8]\nposition = [6, 0]\nlut = \"a.cube\"\n"sv;
constexpr auto kReadingsTable =
    "R,G,B,X,Y,Z\n0,0,0,0.1,0.1,0.1\n255,0,0,82,42,4\n0,255,0,71,143,24\n0,0,255,36,14,190\n"
    "255,255,255,190,200,218\n128,128,128,41,43,47\n"sv;
constexpr auto kReadingsCgats =
    "CTI3\nLUMINANCE_XYZ_CDM2 \"190 200 218\"\nNUMBER_OF_FIELDS 7\nBEGIN_DATA_FORMAT\n"
    "SAMPLE_ID RGB_R RGB_G RGB_B XYZ_X XYZ_Y XYZ_Z\nEND_DATA_FORMAT\nNUMBER_OF_SETS 5\nBEGIN_DATA\n"
    "1 0 0 0 0.1 0.1 0.1\n2 100 0 0 41 21 2\n3 0 100 0 36 72 12\n4 0 0 100 18 7 95\n"
    "5 100 100 100 95 100 109\nEND_DATA\n"sv;

}  // namespace

std::span<const Parser> parsers() {
  static const std::vector<Parser> all{
      {"cube",
       cube,
       {"TITLE \"a\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\nLUT_3D_SIZE 2\n"
        "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n",
        "# b\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n"}},
      {"readings", readings, {kReadingsTable, kReadingsCgats}},
      {"uniformity",
       uniformity,
       {"row;column;x;y;Y\n1;1;0,31;0,33;190\n1;2;0,31;0,33;200\n2;1;0,3;0,33;180\n"
        "2;2;0,31;0,32;185\n"}},
      {"frame-log",
       frame_log,
       {"os,cpu\na,b\nfps,frametime,frame,backend,process_ms,missed,dropped,late\n"
        "60,16.7,0,cpu,1,0,0,\n30,33.3,1,cuda,20,1,0,process\n"}},
      {"image-tags",
       image_tags,
       {"\x89PNG\r\n\x1a\n\0\0\0\4gAMA\0\0\xb1\x8f\0\0\0\0"sv,
        "\xff\xd8\xff\xe1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0"sv,
        "RIFF\20\0\0\0WEBPICCP\4\0\0\0none"sv}},
      {"wall",
       wall,
       {kWall, "wall.fit = 'contain'\r\nscreen = [{resolution = [8, 8]}]\r\n",
        "--set 2.gain=[1,0.9,1]",
        "# unsaved\n[[screen]]\nresolution=[8,8]\n"
        "# Before these changes: \"[[screen]]\\nresolution=[9,9]\"\n"}},
      {"remote-calls",
       remote_calls,
       {"P /screens/1/gain [1,0.5,1]\nP /screens/2/name \"b\"\nG /screens\nD /presets/day/recall\n",
        "P /wall/playlist []\nP /wall/dither 0\nD /undo\nD /presets/x/store\nP /pattern null\nG "
        "/status\n",
        "E [::1]:80\nS 10.0.0.0/8\n"}},
      {"osc",
       osc,
       {"/a\0\0,fsT\0\0\0\0\x3f\x80\0\0hi\0\0"sv,
        "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\14/a\0\0,i\0\0\0\0\0\1"sv}},
      {"node-messages", node_messages, node_seeds()},
      {"edid", edid, {"\0\xff\xff\xff\xff\xff\xff\0\x10\xac\xb1\xa0\1\2\3\4"sv}},
  };
  return all;
}

const Parser& find_parser(std::string_view name) {
  const auto found = std::ranges::find(parsers(), name, &Parser::name);
  if (found != parsers().end()) return *found;
  std::vector<std::string_view> names;
  for (const Parser& parser : parsers()) names.push_back(parser.name);
  throw Error("the parsers are {}", fmt::join(names, ", "));
}

}  // namespace mullion::test
