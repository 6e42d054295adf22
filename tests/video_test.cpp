// Clips, frame by frame: codecs, colours, geometry and timestamps.
#include <algorithm>

#include "media/playlist.h"
#include "media/stills/image_file.h"
#include "tests/support/clips.h"

namespace mullion::test {
namespace {

struct Encoding {
  const char* name;
  const char* options;
  const char* file;
  bool suits_nvdec = false;  // on every card; only some decode AV1
};

constexpr std::array kEncodings{
    Encoding{"H264", "-c:v libx264 -g 12 -bf 3", "a.mp4", true},
    Encoding{"H264InTs", "-c:v libx264 -g 12 -bf 3", "a.ts", true},
    Encoding{
        "Hevc10Bit",
        "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params keyint=12:log-level=none",
        "a.mkv", true},
    Encoding{"HevcInTs", "-c:v libx265 -preset ultrafast -x265-params keyint=12:log-level=none",
             "a.ts", true},
    Encoding{"Vp9", "-c:v libvpx-vp9 -g 12 -deadline realtime", "a.webm", true},
    Encoding{"Av1", "-c:v libaom-av1 -g 12 -usage realtime -cpu-used 8", "a.mkv"},
    Encoding{"ProRes", "-c:v prores", "a.mov"},
    Encoding{"ProResWithAlpha", "-c:v prores_ks -pix_fmt yuva444p10le", "a.mov"},
    Encoding{"Hap", "-c:v hap", "a.mov"},
    Encoding{"Gif", "", "a.gif"},
    Encoding{"Sequence", "-start_number 1001", "shot_%04d.png"}};

ClipOptions with_nvdec() {
  std::promise<bool> answer;
  answer.set_value(true);
  return {.may_use_gpu = answer.get_future()};
}

class Codecs : public ::testing::TestWithParam<Encoding> {
 protected:
  void SetUp() override {
    ffmpeg(folder,
           fmt::format("{} {} {}", numbered_frames("25", 40), GetParam().options, GetParam().file));
  }

  void expect_every_frame(const ClipOptions& options, bool must_be_on_device) {
    const auto clip = open_file(folder / GetParam().file, options);
    Frame frame;
    for (int index = 0; index < 40; ++index) {
      ASSERT_TRUE(clip->next(frame));
      ASSERT_TRUE(frame.is_on_device || !must_be_on_device);
      EXPECT_EQ(number_in(frame), index);
      EXPECT_EQ(frame.index, index);
      EXPECT_NEAR(frame.time, index / 25.0, 1e-9);
    }
    EXPECT_FALSE(clip->next(frame));
    EXPECT_NEAR(clip->seconds(), 1.6, 1e-9);
    for (const int index : {30, 0, 13, 39, 11}) {
      clip->seek((index + 0.5) / 25);
      ASSERT_TRUE(clip->next(frame));
      EXPECT_EQ(number_in(frame), index);
      EXPECT_EQ(frame.index, index);
    }
  }

  ScratchFolder folder;
};

TEST_P(Codecs, GiveEveryFrameAtItsTimeAndSeekExactly) {
  expect_every_frame({}, false);
}

TEST_P(Codecs, DoTheSameWhereNvdecMayBeUsed) {
  MULLION_REQUIRE_CUDA();
  const auto backend = make_cuda_backend(TextureRoute::kNone);
  expect_every_frame(with_nvdec(), GetParam().suits_nvdec);
  const Image software = shown(first_frame_of(folder / GetParam().file));
  EXPECT_LE(
      largest_difference(software, shown(first_frame_of(folder / GetParam().file, with_nvdec()), {},
                                         BackendKind::kCuda)),
      1);
}

TEST_P(Codecs, GiveAFrameByItsNumber) {
  for (const int index : {0, 1, 11, 12, 25, 39, 40}) {
    const auto clip = open_file(folder / GetParam().file, {});
    clip->seek_frame(index);
    Frame frame;
    EXPECT_EQ(clip->next(frame) && frame.index == index ? number_in(frame) : -1,
              index < 40 ? index : -1);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Codecs, ::testing::ValuesIn(kEncodings),
                         [](const auto& test) { return test.param.name; });

class Video : public ::testing::Test {
 protected:
  /// Flat patches of 64 × 64, side by side.
  static constexpr std::array kPatches{
      rgba8(0, 0, 0),   rgba8(255, 255, 255), rgba8(191, 191, 0),   rgba8(0, 191, 191),
      rgba8(191, 0, 0), rgba8(0, 0, 191),     rgba8(200, 140, 110), rgba8(16, 16, 16)};

  void write_patches() const {
    Image image({64 * static_cast<int>(kPatches.size()), 64});
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < image.size().width; ++x)
        image.row(y)[x] = kPatches.at(static_cast<std::size_t>(x / 64));
    }
    write_png(folder / "patches.png", image);
  }

  static int patch_difference(const Image& a, const Image& b) {
    int largest = 0;
    for (int patch = 0; patch < 8; ++patch) {
      const auto middle = [patch](const Image& image) {
        return image.row(image.size().height / 2)[(2 * patch + 1) * image.size().width / 16];
      };
      largest = std::max(largest, largest_difference(flat_image({1, 1}, middle(a)),
                                                     flat_image({1, 1}, middle(b))));
    }
    return largest;
  }

  /// A flat grey clip of this 10-bit limited-range code. FFmpeg 5 takes its tags from the options,
  /// and FFmpeg 7 from the frames.
  [[nodiscard]] Rgba8 hdr_colour(const char* transfer, int luma,
                                 const char* format = "yuv444p10le") const {
    ffmpeg(
        folder,
        fmt::format("-f lavfi -i "
                    "color=s=16x16,format={0},geq={1}:512:512:1023,setparams=color_trc={2}:"
                    "colorspace=bt2020nc:color_primaries=bt2020 -frames 1 -c:v ffv1 -color_trc {2} "
                    "-colorspace bt2020nc -color_primaries bt2020 hdr.mkv",
                    format, luma, transfer));
    const Frame frame = first_frame_of(folder / "hdr.mkv");
    const Image image = shown(frame);
    if (cuda_problem().empty()) {
      EXPECT_LE(largest_difference(image, shown(frame, {}, BackendKind::kCuda)), 1);
    }
    return *image.row(0);
  }

  ScratchFolder folder;
};

TEST_F(Video, HasFfmpegsColoursForEveryMatrixRangeAndDepth) {
  write_patches();
  for (const auto& [matrix, tag] :
       {std::pair{"bt601", "smpte170m"}, {"bt709", "bt709"}, {"bt2020", "bt2020nc"}}) {
    for (const char* range : {"tv", "pc"}) {
      for (const char* format : {"yuv420p", "yuv422p10le"}) {
        ffmpeg(folder, fmt::format("-i patches.png -vf "
                                   "scale=out_color_matrix={}:out_range={}:flags=accurate_rnd,"
                                   "format={} -c:v ffv1 -colorspace {} -color_range {} a.mkv",
                                   matrix, range, format, tag, range));
        ffmpeg(folder, "-i a.mkv -vf zscale=range=full,format=gbrp theirs.png");
        const Image ours = shown(first_frame_of(folder / "a.mkv"));
        EXPECT_LE(patch_difference(ours, read_image(folder / "theirs.png")), 1)
            << matrix << range << format;
        EXPECT_LE(patch_difference(ours, read_image(folder / "patches.png")), 2)
            << matrix << range << format;
      }
    }
  }
}

TEST_F(Video, UntaggedClipsGoByTheirSize) {
  write_patches();
  for (const auto& [size, matrix] : {std::pair{"720:576", "bt601"}, {"1280:720", "bt709"}}) {
    ffmpeg(
        folder,
        fmt::format("-i patches.png -vf "
                    "scale={}:out_color_matrix={}:flags=accurate_rnd,setsar=1,format=yuv420p a.y4m",
                    size, matrix));
    EXPECT_LE(patch_difference(shown(first_frame_of(folder / "a.y4m")),
                               read_image(folder / "patches.png")),
              2)
        << size;
  }
}

TEST_F(Video, HdrKeepsItsGreysAndRollsOffItsHighlights) {
  // By BT.2408, 18% grey is 26 nits (38% in both systems) and reference white 203 (58% PQ, 75%
  // HLG). 26 / 203 is sRGB code 100.
  const auto green = [](Rgba8 pixel) { return channel_of(pixel, 1); };
  EXPECT_NEAR(green(hdr_colour("smpte2084", 397)), 100, 1);
  EXPECT_NEAR(green(hdr_colour("arib-std-b67", 395)), 100, 1);
  EXPECT_NEAR(green(hdr_colour("smpte2084", 573)), 225, 1);
  EXPECT_NEAR(green(hdr_colour("arib-std-b67", 721)), 225, 1);
  EXPECT_NEAR(green(hdr_colour("smpte2084", 573, "yuva444p10le")), 225, 1);
  EXPECT_EQ(hdr_colour("smpte2084", 64), rgba8(0, 0, 0));
  EXPECT_EQ(hdr_colour("smpte2084", 723), rgba8(255, 255, 255));  // 1000 nits
  EXPECT_EQ(hdr_colour("arib-std-b67", 940), rgba8(255, 255, 255));
}

TEST_F(Video, HdrMadeFromSdrComesBackAsItWas) {
  // Below the knee, tone mapping does nothing.
  write_png(folder / "skin.png", flat_image({16, 16}, rgba8(180, 120, 90)));
  ffmpeg(folder,
         "-i skin.png -vf "
         "format=gbrp,zscale=min=gbr:rin=pc:tin=iec61966-2-1:pin=bt709:t=smpte2084:p=bt2020:m="
         "bt2020nc:r=tv:npl=203,format=yuv444p10le -c:v ffv1 -color_trc smpte2084 -colorspace "
         "bt2020nc -color_primaries bt2020 a.mkv");
  EXPECT_LE(
      largest_difference(shown(first_frame_of(folder / "a.mkv")), read_image(folder / "skin.png")),
      2);
}

TEST_F(Video, IsTurnedAndStretchedAsItsTagsSay) {
  ffmpeg(folder, numbered_frames("25", 1, 1) + " -c:v libx264 a.mp4");
  // Only the stripe at the stored left edge is lit. FFmpeg's own player is the judge of where it
  // goes.
  for (const int angle : {90, 180, 270}) {
    const bool has_option =
        error_from([&] {
          ffmpeg(folder, fmt::format("-display_rotation {} -i a.mp4 -c copy b.mp4", angle));
        }) == "no error";
    if (!has_option)
      ffmpeg(folder, fmt::format("-i a.mp4 -c copy -metadata:s:v rotate={} b.mp4", angle));
    ffmpeg(folder, "-i b.mp4 theirs.png");
    const Image theirs = read_image(folder / "theirs.png");
    EXPECT_EQ(theirs.size().width, angle == 180 ? 256 : 144);
    EXPECT_LE(largest_difference(shown(first_frame_of(folder / "b.mp4"), theirs.size()), theirs), 3)
        << angle;
  }
  ffmpeg(folder, "-f lavfi -i color=white:s=32x32,setsar=2 -frames 1 wide.mkv");
  EXPECT_THAT(shown(first_frame_of(folder / "wide.mkv"), {64, 32}).pixels(),
              ::testing::Each(rgba8(255, 255, 255)));
}

TEST_F(Video, InterlacedFieldsBecomeWholePictures) {
  // A bar that moves 8 pixels from each field to the next.
  ffmpeg(folder,
         "-f lavfi -i "
         "color=s=256x64:r=50,format=yuv420p,geq=16+219*between(X-8*N\\,0\\,31):128:128,trim=end_"
         "frame=16 -vf interlace=lowpass=off -c:v libx264 -crf 5 -flags +ilme+ildct a.mkv");
  const auto clip = open_file(folder / "a.mkv", {});
  Frame frame;
  for (int field = 0; field < 14; ++field) {
    ASSERT_TRUE(clip->next(frame));
    EXPECT_NEAR(frame.time, field / 50.0, 1e-9);
    EXPECT_EQ(frame.index, field / 2);
    const Image image = shown(frame);
    for (const int y : {30, 31}) {
      EXPECT_GT(channel_of(image.row(y)[8 * field + 28], 1), 200) << field;
      EXPECT_LT(channel_of(image.row(y)[8 * field + 36], 1), 55) << field;
    }
  }
}

TEST_F(Video, VariableFrameRatesKeepTheirTimesAndNumbers) {
  ffmpeg(folder, numbered_frames("100", 20) +
                     " -vf setpts=N*N -fps_mode passthrough -c:v libx264 -g 6 a.mkv");
  const auto clip = open_file(folder / "a.mkv", {});
  Frame frame;
  for (int index = 0; index < 20; ++index) {
    ASSERT_TRUE(clip->next(frame));
    EXPECT_NEAR(frame.time, index * index / 100.0, 0.0011);
    EXPECT_EQ(frame.index, index);
  }
  clip->seek(1.9);  // between 13² and 14²
  ASSERT_TRUE(clip->next(frame));
  EXPECT_EQ(number_in(frame), 13);
  const auto by_number = open_file(folder / "a.mkv", {});
  by_number->seek_frame(15);
  ASSERT_TRUE(by_number->next(frame));
  EXPECT_EQ(number_in(frame), 15);
}

TEST_F(Video, JoinedRecordingsPlayOnThroughTheirJumpsInTime) {
  ffmpeg(folder, numbered_frames("25", 20) + " -c:v libx264 early.ts");
  ffmpeg(folder, numbered_frames("25", 20) + " -c:v libx264 -output_ts_offset 600 late.ts");
  const auto clip =
      open_file(folder.write("joined.ts", folder.read("early.ts") + folder.read("late.ts") +
                                              folder.read("early.ts")),
                {});
  Frame frame;
  for (int index = 0; index < 60; ++index) {
    ASSERT_TRUE(clip->next(frame));
    EXPECT_NEAR(frame.time, index / 25.0, 1e-3);
  }
}

TEST_F(Video, WhatNvdecRefusesIsDecodedInSoftwareFromItsFirstFrame) {
  MULLION_REQUIRE_CUDA();
  const auto backend = make_cuda_backend(TextureRoute::kNone);
  ffmpeg(folder, numbered_frames("25", 5, 9) + " -c:v libx264 -pix_fmt yuv444p a.mp4");
  const Frame frame = first_frame_of(folder / "a.mp4", with_nvdec());
  EXPECT_FALSE(frame.is_on_device);
  EXPECT_EQ(number_in(frame), 9);
}

TEST_F(Video, ASequenceGoesOnPastAMissingFile) {
  ffmpeg(folder, numbered_frames("25", 6) + " [a]_%03d.png");
  std::filesystem::remove(folder / "[a]_003.png");
  const auto clip = open_file(folder / "[a]_%03d.png", {});
  std::vector<int> numbers;
  for (Frame frame; clip->next(frame);) numbers.push_back(number_in(frame));
  EXPECT_THAT(numbers, ::testing::ElementsAre(0, 1, 3, 4, 5));
}

TEST_F(Video, AlphaIsOverBlack) {
  for (const std::string encoding :
       {"libvpx-vp9 -pix_fmt yuva420p a.webm", "prores_ks -pix_fmt yuva444p10le a.mov",
        "hap -format hap_alpha a.mov"}) {
    ffmpeg(folder, "-f lavfi -i color=white@0.5:s=32x32,format=rgba -frames 1 -c:v " + encoding);
    EXPECT_NEAR(
        channel_of(*shown(first_frame_of(folder / encoding.substr(encoding.rfind(' ') + 1))).row(0),
                   1),
        127, 2)
        << encoding;
  }
}

TEST_F(Video, AClipThatIsBehindSkipsToTheClock) {
  for (const char* codec : {"libx264 -g 25", "prores"}) {
    ffmpeg(folder, fmt::format("{} -c:v {} a.mov", numbered_frames("25", 200), codec));
    const auto clip = open_file(folder / "a.mov", {});
    Frame frame;
    ASSERT_TRUE(clip->next(frame));
    ASSERT_TRUE(clip->next(frame, 4.5));
    EXPECT_GE(frame.time, 4.5);
    EXPECT_LE(frame.time, 5.6);
    EXPECT_EQ(frame.tick, number_in(frame));
    EXPECT_FALSE(clip->next(frame, 20));
    EXPECT_NEAR(clip->seconds(), 8, 1e-9);
  }
}

TEST_F(Video, ALateFirstTimestampAddsNothingToTheLength) {
  for (const char* name : {"a.mkv", "a.webm", "a.wmv", "a.nut", "a.mp4", "a.ts", "a.flv"}) {
    ffmpeg(folder, fmt::format("{} -output_ts_offset 30 {}", numbered_frames("25", 50), name));
    EXPECT_NEAR(open_file(folder / name, {})->seconds(), 2, 0.1) << name;
  }
}

}  // namespace
}  // namespace mullion::test
