#include <fmt/core.h>

#include <algorithm>

#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {

TEST_CASE("registers are spread over the banks without changing a result") {
  // The outer product at the heart of a tiled matrix multiplication, on integers.
  std::string body;
  for (int i = 0; i < 24; ++i) body += fmt::format("ld.volatile.u32 %r{}, [mine+{}];", i, 8 * i);
  for (int i = 0; i < 16; ++i) {
    body += fmt::format("mad.lo.u32 %r{0}, %r{1}, %r{2}, %r{0};", i, 16 + i / 4, 20 + i % 4);
  }
  for (int i = 0; i < 24; ++i) body += fmt::format("st.volatile.u32 [mine+{}], %r{};", 8 * i, i);
  Data data(24), expected(24);
  for (int i = 0; i < 24; ++i) expected[i] = data[i] = i + 1;
  for (int i = 0; i < 16; ++i) expected[i] += data[16 + i / 4] * data[20 + i % 4];

  const auto conflicts = [&](const std::string& banks) {
    Gpu gpu("gv100", {"sm.register_banks=" + banks});
    CHECK(gpu.run(kernel_text(body, 24), 1, data) == expected);
    return std::ranges::count_if(gpu.kernel.code, [](const isa::Word& word) {
      const auto [a, b, c] = isa::footprint(isa::decode(word)).reads;
      return a.count * b.count * c.count == 1 && a.first % 2 == b.first % 2 &&
             a.first % 2 == c.first % 2;
    });
  };
  CHECK(conflicts("2") < conflicts("0"));
}

}  // namespace warpglass::testing
