// The optimisations that bring the code near ptxas's: that each happens, and changes no result.
#include <fmt/core.h>

#include "tb/benches/random.h"
#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using benches::Random;
using isa::Opcode;

std::vector<isa::Instruction> all_of(const isa::Kernel& kernel, Opcode opcode) {
  std::vector<isa::Instruction> found;
  for (const isa::Word& word : kernel.code) {
    if (isa::decode(word).opcode == opcode) found.push_back(isa::decode(word));
  }
  return found;
}

}  // namespace

TEST_CASE("an unrolled loop runs as often as the original at every count and across every wrap") {
  Gpu gpu;
  const unsigned bits = GENERATE(32, 64);
  const int step = GENERATE(1, 3, -2);
  const std::string relation = GENERATE("ne.s", "lt.s", "le.u", "gt.u", "ge.s");
  const auto value = [&](std::uint64_t x) -> __int128 {
    const std::uint64_t top = x << (64 - bits);
    return relation.back() == 's' ? __int128{std::int64_t(top)} : __int128{top};
  };
  const auto holds = [&](std::uint64_t a, std::uint64_t b) {
    const char outcome = value(a) < value(b) ? 'l' : value(a) > value(b) ? 'g' : 'e';
    return relation[0] == 'n' ? outcome != 'e' : outcome == relation[0] || outcome == relation[1];
  };
  Data data, wanted;
  for (Random random(1); data.size() < 2 * 256;) {
    const std::uint64_t edge = random.pick({0ULL, 1ULL << 31, 1ULL << 32, 1ULL << 63});
    const std::uint64_t start = edge + random.between(-60, 60);
    const std::uint64_t bound = start + step * random.between(-3, 50) + random.below(2);
    std::uint64_t turns = 1;
    while (turns < 200 && holds(start + turns * step, bound)) ++turns;
    if (turns == 200) continue;
    data.insert(data.end(), {start, bound});
    wanted.insert(wanted.end(), {turns, bound});
  }
  const auto text = [&](const std::string& pragma) {
    return kernel_text(fmt::format(R"(.reg .b{0} i, n;
      ld.u{0} i, [mine]; ld.u{0} n, [mine+8]; mov.u64 %d0, 0;
      L: {3} add.u64 %d0, %d0, 1; st.u64 [mine], %d0;
      add.s{0} i, i, {1}; setp.{2}{0} %p0, i, n; @%p0 bra L;)",
                                   bits, step, relation, pragma),
                       2);
  };
  CAPTURE(bits, step, relation);
  CHECK(gpu.run(text(""), 256, data) == wanted);
  const bool approaches = relation[0] == 'n' || (relation[0] == 'l') == (step > 0);
  CHECK((all_of(gpu.kernel, Opcode::ST).size() > 4) == approaches);
  gpu.run(text(".pragma \"nounroll\";"), 256, data);
  CHECK(all_of(gpu.kernel, Opcode::ST).size() == 1);
}

TEST_CASE(
    "random accesses to shared memory keep their meaning when they are joined and reordered") {
  constexpr unsigned kElements = 8, kAccesses = 24;
  Gpu gpu;
  std::size_t accesses = 0, kept = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const unsigned bytes = random.pick({1, 2, 4, 4}), skew = bytes * random.pick({0, 0, 1, 2});
    const std::string type = fmt::format("{}{}", random.pick({'u', 's'}), 8 * bytes);
    std::string body = fmt::format(
        ".shared .align 16 .b8 s[128]; ld.u32 %r0, [mine]; mad.lo.u32 %r1, %r0, 32, s+{0};"
        "ld.volatile.u32 %r2, [mine]; mad.lo.u32 %r2, %r2, 32, s+{0};",
        skew);
    std::array<std::uint32_t, kElements> memory{};
    Data wanted(kAccesses + 1);
    std::string results;
    for (unsigned i = 1; i <= kAccesses; ++i) {
      const unsigned at = random.below(kElements);
      const std::string address = fmt::format("[%r{}+{}]", random.one_in(8) ? 2 : 1, bytes * at);
      if (random.one_in(2)) {
        const std::uint32_t value = random.next(), spare = 32 - 8 * bytes;
        body += fmt::format("st.shared.{} {}, {};", type, address, value);
        memory[at] =
            type[0] == 's' ? std::int32_t(value << spare) >> spare : value << spare >> spare;
      } else {
        body += fmt::format("ld.shared.{} %r{}, {};", type, 10 + i, address);
        results += fmt::format("st.global.u32 [mine+{}], %r{};", 8 * i, 10 + i);
        wanted[i] = memory[at];
      }
    }
    CAPTURE(seed);
    REQUIRE(gpu.run(kernel_text(body + results), 1, Data(wanted.size())) == wanted);
    accesses += kAccesses;
    for (const isa::Word& word : gpu.kernel.code) {
      kept += isa::decode(word).mods.space == isa::Space::kShared ? 1 : 0;
    }
  }
  CHECK(kept < accesses * 9 / 10);
}

TEST_CASE("a word that is stored in pieces is stored whole") {
  Gpu gpu;
  const std::string body = R"(.shared .align 4 .b8 s[4]; ld.u32 %r0, [mine];
    shr.u32 %r1, %r0, 8; bfe.u32 %r2, %r0, 16, 8; shr.u32 %r3, %r0, 24;
    st.shared.u8 [s+3], %r3; st.shared.u8 [s+2], %r2; st.shared.u8 [s+1], %r1; st.shared.u8 [s], %r0;
    bar.sync 0; ld.shared.u16 %r4, [s+2]; ld.shared.u16 %r5, [s];
    shl.b32 %r4, %r4, 16; or.b32 %r4, %r4, %r5; st.u32 [mine+4], %r4;)";
  CHECK(gpu.run(kernel_text(body), 1, {0x89abcdef})[0] == 0x89abcdef89abcdef);
  CHECK(all_of(gpu.kernel, Opcode::ST).size() == 2);
  CHECK(all_of(gpu.kernel, Opcode::BFE).size() + all_of(gpu.kernel, Opcode::BFI).size() == 0);
}

TEST_CASE("addresses share a base only where the index cannot wrap") {
  Gpu gpu;
  const auto bases = [&](const std::string& index) {
    const std::string body = "ld.global.u32 %r0, [mine];" + index + R"(;
      mad.wide.s32 %d0, %r0, 8, mine; mad.wide.s32 %d1, %r1, 8, mine;
      ld.global.u64 %d2, [%d0]; st.global.u64 [%d1], %d2;)";
    CHECK(gpu.run(kernel_text(body), 1, {1, 5, 6, 7}) == Data{1, 5, 6, 6});
    return all_of(gpu.kernel, Opcode::LD).back().sources[0] ==
                   all_of(gpu.kernel, Opcode::ST)[0].sources[0]
               ? 1
               : 2;
  };
  CHECK(bases("shl.b32 %r0, %r0, 1; or.b32 %r1, %r0, 1") == 1);
  CHECK(bases("add.u32 %r0, %r0, %r0; add.u32 %r1, %r0, 1") == 2);
}

TEST_CASE("lanes meet in every iteration although some break from under a branch") {
  Gpu gpu(GENERATE("gf100", "gv100"));
  const std::string leave = GENERATE("bra DONE", "ret");
  const std::string body = R"(mov.u32 %r0, 0;
  LOOP:
    and.b32 %r1, id, 1; setp.eq.u32 %p0, %r1, 0; @%p0 bra MEET;
    membar.cta; setp.eq.u32 %p1, id, %r0; @%p1 )" +
                           leave + R"(; membar.cta;
  MEET:
    activemask.b32 %r2; st.u32 [mine], %r2;
    add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 4; @%p0 bra LOOP;
  DONE:)" + (leave == "ret" ? "" : "activemask.b32 %r2; st.u32 [mine+4], %r2;");
  Data wanted(32, 0xfffffff5);
  wanted[1] = 0xffffffff;
  wanted[3] = 0xfffffffd;
  for (std::uint64_t& each : wanted) each |= leave == "ret" ? 0 : 0xffffffffULL << 32;
  CHECK(gpu.run(kernel_text(body), 32, Data(32)) == wanted);
}

TEST_CASE("a loop that tests at its top takes one branch an iteration") {
  Gpu gpu;
  const std::string body = R"(ld.u32 %r0, [mine];
    TOP: setp.eq.u32 %p0, %r0, 0; @%p0 bra OUT; shr.u32 %r0, %r0, 1; red.add.u32 [mine+4], 1; bra TOP;
    OUT: st.u32 [mine], 7;)";
  CHECK(gpu.run(kernel_text(body), 1, {9})[0] == 0x400000007);
  const std::vector<isa::Instruction> branches = all_of(gpu.kernel, Opcode::BRA);
  REQUIRE(branches.size() == 2);
  CHECK(branches[0].guard == isa::Predicate{});
  CHECK(branches[1].immediate < branches[0].immediate);
}

TEST_CASE("other work goes between instructions for the SFU") {
  Gpu gpu;
  std::string body = "ld.v4.u32 {%r0, %r1, %r2, %r3}, [mine];";
  for (const int r : {0, 1}) body += fmt::format("ex2.approx.ftz.f32 %r{0}, %r{0};", r);
  for (const int r : {2, 3}) body += fmt::format("add.f32 %r{0}, %r{0}, %r{0};", r);
  gpu.run(kernel_text(body + "st.v4.u32 [mine], {%r0, %r1, %r2, %r3};", 2), 1, {0, 0});
  std::string order;
  for (const isa::Word& word : gpu.kernel.code) {
    if (isa::decode(word).opcode == Opcode::MUFU) order += 'M';
    if (isa::decode(word).opcode == Opcode::FADD) order += 'A';
  }
  CHECK(order == "MAAM");
}

TEST_CASE("too many live values spill hardly more than the excess") {
  constexpr unsigned kValues = 80;
  Gpu gpu("gf100");
  std::string loads, sums;
  Data data(kValues / 2, 0x100000001);
  for (unsigned r = 0; r < kValues; ++r) {
    loads += fmt::format("ld.volatile.u32 %r{}, [mine+{}];", r, 4 * r);
    sums += fmt::format("red.add.u32 [mine], %r{};", r);
  }
  CHECK(gpu.run(kernel_text(loads + sums, kValues / 2), 1, data)[0] == 0x100000001 + kValues);
  CHECK(gpu.kernel.local_bytes / 4 <= kValues - 63 + 8);
}

TEST_CASE("constant data and wide literals are operands while the bank has room") {
  Gpu gpu;
  const std::string text = kernel_text(R"(ld.const.f64 %d0, [scale+8]; ld.f64 %d1, [mine];
    mul.f64 %d1, %d1, %d0; add.f64 %d1, %d1, 0.1; st.f64 [mine], %d1;)",
                                       1, ".const .f64 scale[2] = {1.0, 0.3};");
  const Data two = {std::bit_cast<std::uint64_t>(2.0)},
             wanted = {std::bit_cast<std::uint64_t>(0.7)};
  CHECK(gpu.run(text, 1, two) == wanted);
  CHECK(gpu.kernel.constants.size() == 4);
  CHECK(all_of(gpu.kernel, Opcode::LD).size() == 1);
  gpu.target.constant_words = 0;
  CHECK(gpu.run(text, 1, two) == wanted);
  CHECK(all_of(gpu.kernel, Opcode::LD).size() == 2);
}

}  // namespace warpglass::testing
