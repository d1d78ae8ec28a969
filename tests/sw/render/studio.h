// A folder of files to draw from, and `warpglass render` as a user runs it.
#pragma once

#include <algorithm>
#include <sstream>

#include "sw/scene/image.h"
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {

struct Rendered : RunResult {
  scene::Image image;  // empty if none was written

  // Red is lowest.
  unsigned at(unsigned x, unsigned y) const {
    const std::uint8_t* rgb = &image.rgba.at(4 * (y * image.width + x));
    return rgb[0] | rgb[1] << 8 | rgb[2] << 16;
  }
  unsigned count(unsigned colour) const {
    unsigned total = 0;
    for (unsigned i = 0; i < image.width * image.height; ++i) total += at(i, 0) == colour ? 1 : 0;
    return total;
  }
  std::uint64_t counted(const std::string& name) const {
    return number("/graphics/counts/" + name);
  }
};

class Studio : public TemporaryDir {
 public:
  std::string write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((path() / name).parent_path());
    write_file(path() / name, contents);
    return path() / name;
  }

  // On the functional engine, unless the words choose one.
  Rendered render(Words words) const {
    const std::filesystem::path picture = path() / "out.png", stats = path() / "stats.json";
    std::filesystem::remove(picture);
    std::filesystem::remove(stats);
    if (std::ranges::count(words, "--engine") == 0)
      words.insert(words.end(), {"--engine", "functional"});
    words.insert(words.begin(), {"render", "-o", picture, "--stats", stats});
    Rendered result{{warpglass(words)}};
    if (std::filesystem::exists(stats)) result.stats = read_file(stats);
    if (std::filesystem::exists(picture)) result.image = scene::read_image(picture);
    return result;
  }

  Rendered draw(const Words& words) const {
    Rendered result = render(words);
    INFO(result.err);
    REQUIRE(result.status == 0);
    return result;
  }

  // Every number that the scene leaves in a texture.
  std::vector<float> compute(Words words, const std::string& texture) const {
    words.insert(words.end(),
                 {"--size", "4x4", "--dump", texture + "=" + (path() / "dump.csv").string()});
    printed = draw(words).out;
    std::string text = read_file(path() / "dump.csv");
    std::ranges::replace(text, ',', ' ');
    std::istringstream in(text);
    std::vector<float> values;
    for (std::string word; in >> word;) values.push_back(std::strtof(word.c_str(), nullptr));
    return values;
  }

  void check_refused(const Words& words, const std::string& message) const {
    const Rendered result = render(words);
    CHECK(result.status == 2);
    CHECK(result.image.rgba.empty());
    CHECK_THAT(result.err, mentions(message));
  }

  mutable std::string printed;  // by the last compute()
};

}  // namespace warpglass::testing
