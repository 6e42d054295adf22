#include "media/sound/speaker.h"

#include <SDL.h>
#include <dlfcn.h>

#include <mutex>

#include "media/clip.h"
#include "support/log.h"
#include "support/sleep.h"

namespace mullion {
namespace {

constexpr int kPeriodSamples = 1024;
/// SDL asks for a period while the device still holds about one.
constexpr Duration kLatency = from_seconds(1.0 * kPeriodSamples / kSoundRate);

/// SDL's own set-up is not thread-safe, and two speakers overlap when the content changes.
std::mutex sdl_mutex;

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA's handlers have this signature
void ignore_message(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                    const char* /*format*/, ...) {}

/// With no card, ALSA would print a dozen lines at each try.
void quieten_alsa() {
  const auto set_handler = reinterpret_cast<int (*)(decltype(&ignore_message))>(
      ::dlsym(RTLD_DEFAULT, "snd_lib_error_set_handler"));
  if (set_handler != nullptr) set_handler(ignore_message);
}

class Device {
 public:
  explicit Device(Speaker::Source& source) {
    const std::scoped_lock lock(sdl_mutex);
    quieten_alsa();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint("SDL_AUDIO_DEVICE_APP_NAME", "Mullion");
    is_initialised_ = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_AudioSpec wanted{.freq = kSoundRate,
                         .format = AUDIO_F32SYS,
                         .channels = 2,
                         .samples = kPeriodSamples,
                         .userdata = &source};
    wanted.callback = [](void* from, Uint8* bytes, int count) {
      (*static_cast<Speaker::Source*>(from))(
          Clock::now() + kLatency,
          {reinterpret_cast<float*>(bytes), static_cast<std::size_t>(count) / sizeof(float)});
    };
    if (is_initialised_) id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (id_ != 0) SDL_PauseAudioDevice(id_, 0);
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    const std::scoped_lock lock(sdl_mutex);
    if (id_ != 0) SDL_CloseAudioDevice(id_);
    if (is_initialised_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

  [[nodiscard]] bool is_playing() const {
    const std::scoped_lock lock(sdl_mutex);
    return id_ != 0 && SDL_GetAudioDeviceStatus(id_) == SDL_AUDIO_PLAYING;
  }

 private:
  bool is_initialised_ = false;
  SDL_AudioDeviceID id_ = 0;
};

}  // namespace

Speaker::Speaker(Source source)
    : source_(std::move(source)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Speaker::run(const std::stop_token& stop) {
  for (bool is_first = true; !stop.stop_requested(); is_first = false) {
    const Device device(source_);
    if (is_first && !device.is_playing())
      log::detail("playing without sound, since there is no sound device");
    while (sleep_unless_stopped(std::chrono::seconds(3), stop) && device.is_playing()) {
    }
  }
  SDL_TLSCleanup();  // SDL frees what it keeps for a thread only where it started that thread
}

}  // namespace mullion
