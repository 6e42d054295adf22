// Rewrites a TOML array so that each comment stays with its element.
#pragma once

#include <span>

#include "wall/text_patch.h"

namespace mullion {

struct ListElement {
  std::string identity;   // pairs a new element with an old one, whose comments it then takes
  std::string toml_text;  // in canonical form; an old element that has the same keeps its spelling
};

/// `before` describes the elements of `array`. The comments of a removed element stay, on lines of
/// their own. An array on one line remains so, unless elements move and `splits_one_line`.
void rewrite_list(TextPatch& patch, const toml::array& array, std::span<const ListElement> before,
                  std::span<const ListElement> after, bool splits_one_line);

}  // namespace mullion
