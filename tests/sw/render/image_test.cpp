// Pictures of each format, depth and colour type, whole and damaged.
#include <stb_image_write.h>
#include <zlib.h>

#include <random>

#include "tests/sw/render/studio.h"

namespace warpglass::testing {
namespace {

using Texels = std::vector<std::uint8_t>;

std::string bytes_of(std::initializer_list<int> values) { return {values.begin(), values.end()}; }

std::string big_endian(std::uint32_t n) {
  return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
}

std::string png_chunk(const std::string& kind, const std::string& data) {
  const std::string both = kind + data;
  return big_endian(data.size()) + both +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(both.data()), both.size()));
}

std::string deflated(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(data.data()), data.size());
  return packed.substr(0, size);
}

// Two texels in a row. Interlaced, each is a pass of its own.
std::string png_of(int type, int depth, const std::string& row, const std::string& chunks,
                   bool interlaced = false, std::uint32_t width = 2) {
  const std::string none(1, '\0');  // a row's filter
  const std::size_t half = row.size() / 2;
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR",
                   big_endian(width) + big_endian(1) + bytes_of({depth, type, 0, 0, interlaced})) +
         chunks +
         png_chunk("IDAT",
                   deflated(interlaced ? none + row.substr(0, half) + none + row.substr(half)
                                       : none + row)) +
         png_chunk("IEND", "");
}

scene::Image decoded(const std::string& bytes) {
  return scene::read_image(Studio().write("misnamed.gif", bytes));
}

TEST_CASE("a PNG of any type and depth gives the colours that it stores, whatever its chunks say") {
  const std::string palette = png_chunk("PLTE", bytes_of({10, 20, 30, 128, 0, 255}));
  const Texels listed = {128, 0, 255, 255, 10, 20, 30, 255};
  const Texels grey = {85, 85, 85, 255, 170, 170, 170, 255};
  const std::vector<std::tuple<int, int, std::string, std::string, Texels>> kinds = {
      {0, 1, "\x80", "", {255, 255, 255, 255, 0, 0, 0, 255}},
      {0, 2, bytes_of({0x60}), "", grey},
      {0, 4, bytes_of({0x5a}), "", grey},
      {0, 8, "\x55\xaa", "", grey},
      {0, 16, "\x55\x55\xaa\xaa", "", grey},
      {0, 8, "\x55\xaa", png_chunk("tRNS", bytes_of({0, 85})), {85, 85, 85, 0, 170, 170, 170, 255}},
      {2, 8, bytes_of({128, 0, 255, 10, 20, 30}), "", listed},
      {2, 16, bytes_of({128, 128, 0, 0, 255, 255, 10, 10, 20, 20, 30, 30}), "", listed},
      {3, 1, "\x80", palette, listed},
      {3, 2, bytes_of({0x40}), palette, listed},
      {3, 4, "\x10", palette, listed},
      {3,
       8,
       bytes_of({1, 0}),
       palette + png_chunk("tRNS", "\7"),
       {128, 0, 255, 255, 10, 20, 30, 7}},
      {4, 8, bytes_of({85, 9, 170, 0}), "", {85, 85, 85, 9, 170, 170, 170, 0}},
      {4, 16, bytes_of({85, 85, 9, 9, 170, 170, 0, 0}), "", {85, 85, 85, 9, 170, 170, 170, 0}},
      {6, 8, "\1\2\3\4\5\6\7\x80", "", {1, 2, 3, 4, 5, 6, 7, 128}},
      {6, 16, "\1\1\2\2\3\3\4\4\5\5\6\6\7\7\x80\x80", "", {1, 2, 3, 4, 5, 6, 7, 128}}};
  for (const auto& [type, depth, row, needed, texels] : kinds) {
    for (const std::string& chunk :
         {std::string(), png_chunk("gAMA", big_endian(100000)), png_chunk("sRGB", "\1"),
          png_chunk("cHRM", std::string(32, '\0')), png_chunk("cICP", bytes_of({9, 16, 0, 1})),
          png_chunk("iCCP", bytes_of({'a', 0, 0}) + deflated(std::string(300, 'p')))}) {
      CAPTURE(type, depth, chunk);
      CHECK(decoded(png_of(type, depth, row, chunk + needed)).rgba == texels);
      if (depth >= 8) CHECK(decoded(png_of(type, depth, row, chunk + needed, true)).rgba == texels);
    }
  }
  CHECK_THROWS_WITH(decoded(png_of(0, 8, "", "", false, 16385)), mentions("from 1 to 16384"));
}

TEST_CASE("the rows of a TGA or a BMP run either way") {
  const Texels red_over_blue = {255, 0, 0, 255, 0, 0, 255, 255};
  const std::string red = bytes_of({0, 0, 255}), blue = bytes_of({255, 0, 0}), pad(1, '\0');
  const auto tga = [](int flags) {
    return bytes_of({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, flags});
  };
  const auto bmp = [](std::initializer_list<int> height) {
    return bytes_of({'B', 'M', 62, 0, 0, 0, 0, 0, 0, 0, 54, 0, 0, 0, 40, 0, 0, 0, 1, 0, 0, 0}) +
           bytes_of(height) + bytes_of({1, 0, 24, 0}) + std::string(24, '\0');
  };
  CHECK(decoded(tga(0) + blue + red).rgba == red_over_blue);
  CHECK(decoded(tga(32) + red + blue).rgba == red_over_blue);
  CHECK(decoded(bmp({2, 0, 0, 0}) + blue + pad + red + pad).rgba == red_over_blue);
  CHECK(decoded(bmp({254, 255, 255, 255}) + red + pad + blue + pad).rgba == red_over_blue);
}

TEST_CASE("a picture of each format is read whole, or refused if it is cut short") {
  constexpr int kWidth = 64, kHeight = 24;
  Texels ramp;
  for (int i = 0; i < kWidth * kHeight; ++i) {
    ramp.insert(ramp.end(), {std::uint8_t(i % kWidth * 3), std::uint8_t(i / kWidth * 9), 77, 255});
  }
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  std::array<std::string, 5> files = {scene::encode_png({kWidth, kHeight, ramp})};
  stbi_write_bmp_to_func(append, &files[1], kWidth, kHeight, 4, ramp.data());
  stbi_write_jpg_to_func(append, &files[2], kWidth, kHeight, 4, ramp.data(), 100);
  for (const int packed : {0, 1}) {
    stbi_write_tga_with_rle = packed;
    stbi_write_tga_to_func(append, &files[3 + packed], kWidth, kHeight, 4, ramp.data());
  }
  std::mt19937 random(3);
  for (const std::string& file : files) {
    const int slack = &file == &files[2] ? 3 : 0;
    CHECK(std::ranges::equal(decoded(file).rgba, ramp,
                             [&](int a, int b) { return std::abs(a - b) <= slack; }));
    for (int trial = 0; trial < 20; ++trial) {
      const std::size_t size = trial == 0 ? file.size() - 1 : random() % file.size();
      CAPTURE(file.substr(0, 4), size);
      CHECK_THROWS_WITH(decoded(file.substr(0, size)), mentions("misnamed.gif"));
    }
  }
}

}  // namespace
}  // namespace warpglass::testing
