// From the leader's paths to a follower's own copies.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/content.h"
#include "media/playlist.h"
#include "nodes/inventory.h"
#include "wall/document.h"

namespace mullion::nodes {

/// The leader can make a follower read only what lies in its wall's folder, or what its own wall
/// file or command line names.
class OwnCopy {
 public:
  /// `given` is the content from the command line.
  OwnCopy(const Document& document, const std::optional<Content>& given);

  /// What is out of bounds is looked for, by its name, in the wall's folder.
  [[nodiscard]] Path path_for(const std::string& spelling) const;

  [[nodiscard]] Wall wall_for(Wall leaders) const;
  [[nodiscard]] Content content_for(const Content& leaders) const;
  [[nodiscard]] Blanks blanks_for(const Manifest& ours, const Manifest& leaders) const;

 private:
  struct Known {
    std::set<std::string> paths;
    std::map<std::string, std::string> by_name;  // the first of each

    void add(const std::string& path);
  };

  Path folder_;
  std::string given_stream_;
  Known given_;
  Known named_;  // by the wall file
};

}  // namespace mullion::nodes
