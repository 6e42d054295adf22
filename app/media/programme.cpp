#include "media/programme.h"

#include "media/video/video_clip.h"
#include "support/error.h"

namespace mullion {
namespace {

class SingleClip final : public Programme {
 public:
  SingleClip(std::string name, std::function<std::unique_ptr<Clip>()> make)
      : name_(std::move(name)), make_(std::move(make)) {}

  OpenItem open(const ItemRequest& request) override {
    if (request.may_go_on) return {request.from, nullptr, Frame()};
    return begin({.name = name_}, make_(), request);
  }

 private:
  std::string name_;
  std::function<std::unique_ptr<Clip>()> make_;
};

class LiveStream final : public Programme {
 public:
  explicit LiveStream(Location location) : location_(std::move(location)) {}

  OpenItem open(const ItemRequest& request) override {
    if (std::exchange(was_opened_, true) && location_.text == "-")
      throw Error("standard input has ended");
    try {
      return begin({.name = location_.shown(), .is_live = true},
                   open_video(location_, request.options), request);
    } catch (const Error& error) {
      throw Error("{}: {}", location_.shown(), error.what());
    }
  }

  [[nodiscard]] bool is_live() const override { return true; }

 private:
  Location location_;
  bool was_opened_ = false;
};

}  // namespace

OpenItem Programme::begin(Item item, std::unique_ptr<Clip> clip, const ItemRequest& request) {
  Frame first(request.memory);
  if (!clip->next(first)) throw Error("no picture in it can be decoded");
  if (!item.is_live) item.seconds = clip->seconds();
  return {std::make_shared<const Item>(std::move(item)), std::move(clip), std::move(first)};
}

std::shared_ptr<Programme> make_programme(std::string name,
                                          std::function<std::unique_ptr<Clip>()> make) {
  return std::make_shared<SingleClip>(std::move(name), std::move(make));
}

std::shared_ptr<Programme> make_live_programme(const Location& location) {
  return std::make_shared<LiveStream>(location);
}

}  // namespace mullion
