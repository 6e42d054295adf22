#include "colour/uniformity.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "colour/colour_table.h"
#include "colour/readings.h"
#include "support/error.h"

namespace mullion {
namespace {

/// Through the three values nearest to `place`, blended with the next three so that no kink shows.
/// Beyond the outermost it goes on along the last parabola, as a backlight's fall-off does.
template <typename Value>
Triple smooth_curve(int count, double place, Value value) {
  const double at = place * count - 0.5;
  if (count < 3) return value(0) + (value(count - 1) - value(0)) * at;
  const auto parabola = [&](int middle) {
    middle = std::clamp(middle, 1, count - 2);
    const double t = at - middle;
    return value(middle - 1) * (t * (t - 1) / 2) + value(middle) * (1 - t * t) +
           value(middle + 1) * (t * (t + 1) / 2);
  };
  const auto first = static_cast<int>(std::floor(at));
  return parabola(first) * (first + 1 - at) + parabola(first + 1) * (at - first);
}

}  // namespace

Uniformity::Uniformity(Size cells, std::vector<Triple> light)
    : cells_(cells), light_(std::move(light)), middle_light_(light_at({0.5, 0.5})) {
  constexpr int kSteps = 64;
  constexpr double kLeastShare = 0.25;
  if (std::ranges::min(middle_light_) <= 0) throw Error("its middle is not white");
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const Triple here = light_at({1.0 * column / kSteps, 1.0 * row / kSteps});
      for (std::size_t c = 0; c < 3; ++c)
        middle_gain_ = std::min(middle_gain_, here[c] / middle_light_[c]);
    }
  }
  if (middle_gain_ < kLeastShare) {
    throw Error(
        "part of it has under a quarter of the middle's light; it must cover the lit "
        "screen and nothing else");
  }
}

Uniformity Uniformity::read_table(const Path& path) {
  const std::string file = path.string();
  const std::string text = read_text_file(path, kMebibyte);
  CsvReader table(text, file);
  std::array<std::size_t, 2> places{};
  if (!table.find_header([&] {
        places = {table.column({"row"}), table.column({"column", "col"})};
        return std::ranges::count(places, CsvReader::kAbsent) == 0;
      }))
    throw Error("{}: it has no columns named row and column", file);
  ColourColumns columns(table);
  std::map<Pair, std::size_t> lines;  // in reading order
  Pair first{kMaxUniformitySide, kMaxUniformitySide};
  Pair last{};
  while (table.next_row()) {
    Pair place{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      place.at(axis) = table.number(places.at(axis), 0, kMaxUniformitySide);
      if (place.at(axis) != std::floor(place.at(axis)))
        table.fail("rows and columns are whole numbers");
      first.at(axis) = std::min(first.at(axis), place.at(axis));
      last.at(axis) = std::max(last.at(axis), place.at(axis));
    }
    if (!lines.emplace(place, lines.size()).second) table.fail("this cell has been read before");
    columns.add_row(table);
  }
  const Size cells{static_cast<int>(last[1] - first[1]) + 1,
                   static_cast<int>(last[0] - first[0]) + 1};
  if (lines.size() < 2 || lines.size() != cells.area())
    throw Error("{}: it needs one reading for every cell of a grid, and has {}", file,
                lines.size());
  const std::vector<Triple> colours = columns.colours(file, true);
  const Matrix3 to_bt709 = inverse(bt709_to_xyz());
  std::vector<Triple> light;
  for (const auto& [place, line] : lines) light.push_back(to_bt709 * colours[line]);
  try {
    return {cells, std::move(light)};
  } catch (const Error& error) {
    throw Error("{}: {}", file, error.what());
  }
}

Triple Uniformity::light_at(Pair place) const {
  return smooth_curve(cells_.height, place[1], [&](int row) {
    return smooth_curve(cells_.width, place[0], [&](int column) {
      return light_[Size{cells_.width, row}.area() + static_cast<std::size_t>(column)];
    });
  });
}

Triple Uniformity::gain_at(Pair place) const {
  Triple gain = light_at(place);
  for (std::size_t c = 0; c < 3; ++c) gain[c] = middle_gain_ * middle_light_[c] / gain[c];
  return clamped_to_unit(gain);
}

}  // namespace mullion
