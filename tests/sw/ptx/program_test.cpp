// Whole kernels: random control flow under register pressure, joins, calls, memory and warps.
#include <fmt/core.h>

#include <bit>
#include <functional>

#include "base/isa/lanes.h"
#include "tb/benches/random.h"
#include "tb/golden/tensor.h"
#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using benches::Random;

// A program of random arithmetic, guards, and jumps to anywhere, which the host can run too.
class RandomProgram {
 public:
  static constexpr unsigned kWords = 24, kPairs = 8, kPredicates = 12, kSteps = 120;

  explicit RandomProgram(std::uint64_t seed) : random_(seed) {
    text_ = ".local .align 16 .b8 scratch[16]; st.local.v2.u64 [scratch], {0, 0}; mov.u32 %r99, 6;";
    text_ += each_register("ld");
    for (unsigned i = 0; i < kPredicates; ++i)
      text_ += fmt::format("setp.lt.s32 %p{0}, %r{0}, 0;\n", i);
    while (steps_.size() < kSteps) add_step();
    text_ += fmt::format("L{}: activemask.b32 %r98; st.u32 [mine+4], %r98;", kSteps);
    for (unsigned i = 0; i < kPredicates; ++i)
      text_ += fmt::format("@%p{0} not.b32 %r{0}, %r{0};\n", i);
    text_ += each_register("st");
  }

  std::string text() const { return kernel_text(text_, kWords + kPairs); }

  // Returns false if the thread exits early.
  bool run(std::uint64_t* data) const {
    State s;
    std::copy_n(data, kWords, s.r.begin());
    std::copy_n(data + kWords, kPairs, s.d.begin());
    for (unsigned i = 0; i < kPredicates; ++i) s.p[i] = std::int32_t(s.r[i]) < 0;
    while (s.pc < kSteps) steps_[s.pc++](s);
    if (s.pc > kSteps) return false;
    for (unsigned i = 0; i < kWords; ++i) {
      data[i] = data[i] >> 32 << 32 | (i < kPredicates && s.p[i] ? ~s.r[i] : s.r[i]);
    }
    std::ranges::copy(s.d, data + kWords);
    return true;
  }

 private:
  struct State {
    std::array<std::uint32_t, kWords> r;
    std::array<std::uint64_t, kPairs> d;
    std::array<bool, kPredicates> p;
    std::array<std::uint32_t, 4> scratch{};
    int fuel = 6;
    unsigned pc = 0;
  };

  static std::string each_register(const std::string& opcode) {
    std::string text;
    for (unsigned i = 0; i < kWords + kPairs; ++i) {
      const std::string name =
          i < kWords ? fmt::format("%r{}", i) : fmt::format("%d{}", i - kWords);
      const std::string address = fmt::format("[mine+{}]", 8 * i);
      text += fmt::format("{}.u{} {}, {};\n", opcode, i < kWords ? 32 : 64,
                          opcode == "ld" ? name : address, opcode == "ld" ? address : name);
    }
    return text;
  }

  void add_step() {
    const unsigned a = random_.below(kWords), b = random_.below(kWords), c = random_.below(kWords);
    const unsigned x = random_.below(kPairs), y = random_.below(kPairs);
    const unsigned p = random_.below(kPredicates), q = random_.below(kPredicates);
    const unsigned here = steps_.size();
    const unsigned ahead = std::min(here + 1 + random_.below(random_.pick({3, 6, 20})), kSteps);
    const unsigned back = here - random_.below(std::min(here + 1, 30U));
    using Step = std::pair<std::string, std::function<void(State&)>>;
    const std::vector<Step> choices = {
        {"mov.u32 %r{a}, %r{b}", [=](State& s) { s.r[a] = s.r[b]; }},
        {"mov.u32 %r{a}, {b}", [=](State& s) { s.r[a] = b; }},
        {"mov.u64 %d{x}, %d{y}", [=](State& s) { s.d[x] = s.d[y]; }},
        {"sub.u32 %r{a}, %r{b}, %r{c}", [=](State& s) { s.r[a] = s.r[b] - s.r[c]; }},
        {"mad.lo.u32 %r{a}, %r{b}, 37, %r{c}", [=](State& s) { s.r[a] = s.r[b] * 37 + s.r[c]; }},
        {"shl.b32 %r{a}, %r{b}, {x}", [=](State& s) { s.r[a] = s.r[b] << x; }},
        {"add.u32 %r{a}, %r{a}, %r{b}", [=](State& s) { s.r[a] += s.r[b]; }},
        {"add.u64 %d{x}, %d{x}, %d{y}", [=](State& s) { s.d[x] += s.d[y]; }},
        {"mul.lo.u64 %d{x}, %d{y}, 0x100000003", [=](State& s) { s.d[x] = s.d[y] * 0x100000003; }},
        {"mad.wide.u32 %d{x}, %r{a}, %r{b}, %d{y}",
         [=](State& s) { s.d[x] = std::uint64_t{s.r[a]} * s.r[b] + s.d[y]; }},
        {"cvt.s64.s32 %d{x}, %r{a}", [=](State& s) { s.d[x] = std::int32_t(s.r[a]); }},
        {"mov.b64 %d{x}, {{%r{a}, %r{b}}}",
         [=](State& s) { s.d[x] = std::uint64_t{s.r[b]} << 32 | s.r[a]; }},
        {"mov.b64 {{_, %r{a}}}, %d{x}", [=](State& s) { s.r[a] = s.d[x] >> 32; }},
        {"st.local.v4.u32 [scratch], {{%r{a}, %r{b}, %r{c}, %r0}}",
         [=](State& s) { s.scratch = {s.r[a], s.r[b], s.r[c], s.r[0]}; }},
        {"ld.local.u64 %d{x}, [scratch+8]",
         [=](State& s) { s.d[x] = std::uint64_t{s.scratch[3]} << 32 | s.scratch[2]; }},
        {"ld.local.u32 %r{a}, [scratch+4]", [=](State& s) { s.r[a] = s.scratch[1]; }},
        {"setp.lt.u32 %p{p}, %r{a}, %r{b}", [=](State& s) { s.p[p] = s.r[a] < s.r[b]; }},
        {"setp.gt.xor.u64 %p{p}, %d{x}, %d{y}, !%p{q}",
         [=](State& s) { s.p[p] = (s.d[x] > s.d[y]) == s.p[q]; }},
        {"not.pred %p{p}, %p{q}", [=](State& s) { s.p[p] = !s.p[q]; }},
        {"selp.u32 %r{a}, %r{b}, %r{c}, %p{p}",
         [=](State& s) { s.r[a] = s.p[p] ? s.r[b] : s.r[c]; }},
        {"bra L{ahead}", [=](State& s) { s.pc = ahead; }},
        {"@%p{p} bra L{ahead}", [=](State& s) { s.pc = s.p[p] ? ahead : s.pc; }},
        {"@!%p{p} bra L{ahead}", [=](State& s) { s.pc = s.p[p] ? s.pc : ahead; }},
        {"sub.s32 %r99, %r99, 1; setp.gt.and.s32 %p99, %r99, 0, %p{p}; @%p99 bra L{back}",
         [=](State& s) { s.pc = --s.fuel > 0 && s.p[p] ? back : s.pc; }},
        {"setp.gt.u32 %p99, %r{a}, 0xfa000000; @%p99 ret",
         [=](State& s) { s.pc = s.r[a] > 0xfa000000 ? kSteps + 1 : s.pc; }},
    };
    Step step = random_.pick(choices);
    if (step.first.find('@') == std::string::npos && random_.one_in(5)) {
      step = {"@%p{q} " + step.first, [q, run = step.second](State& s) {
                if (s.p[q]) run(s);
              }};
    }
    using fmt::arg;
    text_ += fmt::format(fmt::runtime("L{here}: " + step.first + ";\n"), arg("a", a), arg("b", b),
                         arg("c", c), arg("x", x), arg("y", y), arg("p", p), arg("q", q),
                         arg("here", here), arg("ahead", ahead), arg("back", back));
    steps_.push_back(step.second);
  }

  Random random_;
  std::string text_;
  std::vector<std::function<void(State&)>> steps_;
};

void check_threads(Gpu& gpu, const std::string& text, unsigned threads,
                   const std::function<std::uint64_t(unsigned)>& expected) {
  Data wanted(threads);
  for (unsigned id = 0; id < threads; ++id) wanted[id] = expected(id);
  CHECK(gpu.run(text, threads, Data(threads)) == wanted);
}

}  // namespace

TEST_CASE("random programs give the answers of the host with any number of registers") {
  Gpu gpu(GENERATE("gf100", "gv100"));
  constexpr unsigned kThreads = 64, kStride = RandomProgram::kWords + RandomProgram::kPairs;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const RandomProgram program(seed + 1000 * gpu.target.compute_capability);
    Random random(seed);
    Data data(kThreads * kStride);
    for (std::uint64_t& word : data) word = random.next();
    Data wanted = data;
    std::array<isa::LaneMask, kThreads / 32> finish{};  // all of which must do so together
    for (unsigned id = 0; id < kThreads; ++id) {
      if (program.run(&wanted[id * kStride])) finish[id / 32] |= isa::lane_bit(id % 32);
    }
    for (unsigned id = 0; id < kThreads; ++id) {
      if (!isa::has_lane(finish[id / 32], id % 32)) continue;
      wanted[id * kStride] =
          std::uint64_t{finish[id / 32]} << 32 | std::uint32_t(wanted[id * kStride]);
    }
    for (const unsigned registers : {63, 30, 12}) {
      CAPTURE(seed, registers);
      gpu.target.max_registers = registers;
      const bool same = gpu.run(program.text(), kThreads, data) == wanted;
      CHECK(same);
      REQUIRE(gpu.kernel.registers <= registers);
    }
  }
}

TEST_CASE("lanes meet again although some exit or could trap on the way") {
  Gpu gpu(GENERATE("gf100", "gv100"));
  const std::string leave = GENERATE("ret;", "st.u32 [mine], 0; ret;", "bra TAIL;");
  const std::string body = R"(
    and.b32 %r0, id, 3; mov.u32 %r1, 0;
  LOOP:
    setp.eq.u32 %p0, %r0, 0; @%p0 bra NEXT;
    setp.eq.u32 %p1, id, 1000; @%p1 trap;
    setp.ne.u32 %p1, id, 7; @%p1 bra STAY; )" +
                           leave + R"(
  STAY:
    membar.cta;
  NEXT:
    add.u32 %r1, %r1, 1; setp.le.u32 %p0, %r1, %r0; @%p0 bra LOOP;
    activemask.b32 %r2; bar.sync 0; st.u32 [mine], %r2;
  TAIL:
    st.u32 [mine+4], 0;)";
  check_threads(gpu, kernel_text(body), 32, [](unsigned id) { return id == 7 ? 0 : 0xffffff7f; });
}

TEST_CASE("lanes meet again after a loop with no barrier behind it") {
  Gpu gpu("gf100");
  const std::string body = R"(
    mov.u32 %r1, 0;
  LOOP:
    setp.ge.u32 %p0, %r1, id; @%p0 bra DONE;
    setp.eq.u32 %p1, %r1, 30; @%p1 ret;
    add.u32 %r1, %r1, 1; bra LOOP;
  DONE:
    activemask.b32 %r2; st.u32 [mine], %r2;)";
  check_threads(gpu, kernel_text(body), 32, [](unsigned id) { return id == 31 ? 0 : 0x7fffffff; });
}

TEST_CASE("recursion and calls through pointers") {
  Gpu gpu(GENERATE("gf100", "gv100"));
  gpu.target.max_registers = GENERATE(63, 12);
  const std::string functions = R"(
    .func (.param .b32 out) fib(.param .b32 in);
    .func (.param .b32 out) twice(.param .b32 in) {
      .reg .b32 x; ld.param.b32 x, [in]; add.u32 x, x, x; st.param.b32 [out+0], x; ret; }
    .global .u64 table[2] = {fib, twice};
    .func (.param .b32 out) fib(.param .b32 in) {
      .reg .b32 n, a, b; .reg .pred odd, small; .local .b32 kept;
      ld.param.b32 n, [in]; st.local.b32 [kept], n; st.param.b32 [out], n;
      setp.lt.u32 small, n, 2; @small ret;
      and.b32 a, n, 1; setp.ne.u32 odd, a, 0;
      { .param .b32 p; .param .b32 r; sub.u32 a, n, 1; st.param.b32 [p], a;
        call (r), fib, (p); ld.param.b32 a, [r]; }
      { .param .b32 p; .param .b32 r; ld.local.b32 b, [kept]; sub.u32 b, b, 2; st.param.b32 [p], b;
        call (r), fib, (p); ld.param.b32 b, [r]; }
      add.u32 a, a, b; @odd add.u32 a, a, 100; st.param.b32 [out], a; })";
  const std::string body = R"(
    and.b32 %r0, id, 1; mov.u64 %d0, table; mad.wide.u32 %d0, %r0, 8, %d0; ld.global.u64 %d0, [%d0];
    { .param .b32 p; .param .b32 r; rem.u32 %r0, id, 11; st.param.b32 [p], %r0;
      shape : .callprototype (.param .b32 _) _ (.param .b32 _);
      call (r), %d0, (p), shape; ld.param.b32 %r0, [r]; }
    st.u32 [mine], %r0;)";
  const std::function<unsigned(unsigned)> fib = [&](unsigned n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2) + n % 2 * 100;
  };
  check_threads(gpu, kernel_text(body, 1, functions), 64,
                [&](unsigned id) { return id % 2 == 0 ? fib(id % 11) : id % 11 * 2; });
  CHECK_THROWS_WITH(
      gpu.run(kernel_text("ld.u64 %d0, [mine]; call %d0, (), shape;", 1, functions), 1, {0}),
      mentions("not to a function"));
}

TEST_CASE("structures are passed by bytes and by address") {
  Gpu gpu;
  const std::string function = R"(.func (.param .align 4 .b8 out[8]) f(.param .align 4 .b8 in[8]) {
    .reg .b64 at; .reg .b32 a, b;
    mov.b64 at, in; cvta.local.u64 at, at; ld.s8 a, [at+1]; ld.param.u16 b, [in+6];
    st.param.v2.b32 [out], {a, b}; })";
  const std::string body = R"(.param .align 4 .b8 p[8]; .param .align 4 .b8 r[8];
    st.param.b8 [p+1], -2; st.param.b8 [p], 1; st.param.v2.b16 [p+4], {7, 9};
    call.uni (r), f, (p); ld.param.b64 %d0, [r]; st.u64 [mine], %d0;)";
  CHECK(gpu.run(kernel_text(body, 1, function), 1, {0})[0] == 0x9fffffffe);
}

TEST_CASE("every address space works directly and through a generic pointer") {
  Gpu gpu;
  const std::string variables = R"(
    .const .align 4 .b8 steps[8] = {1, 0, 0, 0, 2};
    .global .u64 second = generic(steps)+4;
    .extern .shared .align 16 .b8 dynamic[];
    .shared .u32 fixed[3];)";
  const std::string body = R"(.local .u32 own;
    st.local.u32 [own], 10; st.shared.u32 [fixed+8], 200; st.shared.v4.u8 [dynamic], {184, 11, 0, 0};
    and.b32 %r0, id, 3; brx.idx %r0, cases;
  cases: .branchtargets A, B, C, D;
  A: cvta.local.u64 %d0, own; bra READ;
  B: mov.u32 %r1, fixed; cvt.u64.u32 %d0, %r1; cvta.shared.u64 %d0, %d0; add.s64 %d0, %d0, 8; bra READ;
  C: cvta.shared.u64 %d0, dynamic; bra READ;
  D: ld.global.u64 %d0, [second];
  READ:
    ld.u32 %r1, [%d0]; ld.const.u32 %r2, [steps]; isspacep.shared %p0, %d0; selp.u32 %r3, 1, 0, %p0;
    isspacep.const %p0, %d0; @%p0 mov.u32 %r3, 2;
    add.u32 %r1, %r1, %r2; st.v2.u32 [mine], {%r1, %r3};)";
  constexpr std::array<std::uint64_t, 4> kFound = {11, 0x1000000c9, 0x100000bb9, 0x200000003};
  check_threads(gpu, kernel_text(body, 1, variables), 32,
                [&](unsigned id) { return kFound[id % 4]; });
}

TEST_CASE("shuffles and votes and barriers that reduce") {
  Gpu gpu;
  const auto check = [&](const std::string& statements,
                         const std::function<unsigned(unsigned)>& wanted) {
    INFO(statements);
    const std::string body = "and.b32 %r0, id, 3; setp.eq.u32 %p0, %r0, 0; mov.pred %p1, 0;" +
                             statements + "; @%p1 add.u32 %r1, %r1, 1000; st.u32 [mine], %r1;";
    check_threads(gpu, kernel_text(body), 64, wanted);
  };
  check("shfl.sync.down.b32 %r1|%p1, id, 3, 0x181f, -1",
        [](unsigned id) { return id % 8 < 5 ? id + 1003 : id; });
  check("shfl.idx.b32 %r1, id, %r0, 31", [](unsigned id) { return id / 32 * 32 + id % 4; });
  check("vote.sync.ballot.b32 %r1, !%p0, 0xffffffff", [](unsigned) { return 0xeeeeeeee; });
  check("mov.u32 %r1, 0; @%p0 vote.all.pred %p1, %p0",
        [](unsigned id) { return id % 4 == 0 ? 1000 : 0; });
  check("match.any.sync.b32 %r1, %r0, -1", [](unsigned id) { return 0x11111111U << id % 4; });
  check("bar.warp.sync -1; bar.red.popc.u32 %r1, 0, %p0", [](unsigned) { return 16; });
  check("mov.u32 %r1, 0; barrier.red.or.aligned.pred %p1, 3, 64, %p0",
        [](unsigned) { return 1000; });
}

TEST_CASE("the host is given the arguments of its services") {
  Gpu gpu;
  const std::string externs = R"(
    .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
    .extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);)";
  CHECK(gpu.run(kernel_text("call (%r0), vprintf, (5, 6); st.u32 [mine], %r0;", 1, externs), 1,
                {0})[0] == 1);
  CHECK_THROWS(gpu.run(
      kernel_text("mov.u32 %r0, 3; call __assertfail, (1, 2, %r0, 4, 1);", 1, externs), 1, {0}));
  REQUIRE(gpu.calls.size() == 2);
  CHECK(gpu.calls[0].arguments == Case{5, 6, 0, 0});
  CHECK(gpu.calls[1].arguments == Case{1, 2, 3, 4});
}

TEST_CASE("an unsupported instruction fails only when it runs") {
  const std::string statement =
      GENERATE("frobnicate.u32 %r0, %r1", "add.relu.s32 %r0, %r1, %r2",
               "min.f32 %r0, %r1, %r2, %r3", "mov.u32 %r0, %clusterid.x",
               "tex.2dms.v4.f32.s32 {%r0,%r1,%r2,%r3}, [%d0, {%r4, %r5}]", "call missing");
  const std::string text = kernel_text(
      "ld.u32 %r9, [mine]; setp.ne.u32 %p0, %r9, 0; @%p0 " + statement + "; st.u32 [mine], 5;", 1,
      ".extern .func missing();");
  Gpu gpu;
  CHECK(gpu.run(text, 1, {0})[0] == 5);
  CHECK_THROWS_WITH(gpu.run(text, 1, {1}), mentions(statement.substr(0, statement.find(' '))));
}

namespace {

// A matrix in the test's data, 32 elements to a line.
struct Matrix {
  static constexpr unsigned kBytes = 4096;
  unsigned index;
  bool row_major, single;

  std::uint8_t* at(Data& data, unsigned row, unsigned column) const {
    const unsigned element = row_major ? 32 * row + column : 32 * column + row;
    return reinterpret_cast<std::uint8_t*>(data.data()) + kBytes * index +
           element * (single ? 4 : 2);
  }
  std::uint32_t get(Data& data, unsigned row, unsigned column) const {
    std::uint32_t value = 0;
    std::copy_n(at(data, row, column), single ? 4 : 2, reinterpret_cast<std::uint8_t*>(&value));
    return value;
  }
  std::string layout() const { return row_major ? "row" : "col"; }
  std::string type() const { return single ? "f32" : "f16"; }
  std::string fragment() const {
    std::string list;
    for (unsigned i = 0; i < (single || index < 2 ? 8 : 4); ++i)
      list += fmt::format(",%r{}{}", index + 1, i);
    return "{" + list.substr(1) + "}";
  }
  std::string transfer(const std::string& shape) const {
    const std::string address = fmt::format("[data+{}]", kBytes * index);
    return fmt::format("wmma.{}.{}.sync.aligned.{}.{}.{} {}, {}, 32;\n",
                       index == 3 ? "store" : "load", "abcd"[index], layout(), shape, type(),
                       index == 3 ? address : fragment(), index == 3 ? fragment() : address);
  }
};

}  // namespace

TEST_CASE("wmma chains the dot product in every shape and layout") {
  Gpu gpu;
  const unsigned rows = GENERATE(16, 32, 8), columns = 256 / rows;
  const std::string shape = fmt::format("m{}n{}k16", rows, columns);
  Random random(3);
  Data data(4 * Matrix::kBytes / 8);
  for (std::uint64_t& word : data) word = (random.next() & 0x8fff8fff8fff8fff) | 0x3000300030003000;
  for (unsigned form = 0; form < 32; ++form) {
    const auto bit = [&](unsigned index) { return (form >> index & 1) != 0; };
    const Matrix a{0, bit(0)}, b{1, bit(1)}, c{2, bit(2), bit(3)}, d{3, bit(0) != bit(2), bit(4)};
    const std::string multiply = fmt::format(
        "wmma.mma.sync.aligned.{}.{}.{}.{}.{} {}, {}, {}, {};\n", a.layout(), b.layout(), shape,
        d.type(), c.type(), d.fragment(), a.fragment(), b.fragment(), c.fragment());
    Data result = gpu.run(kernel_text(a.transfer(shape) + b.transfer(shape) + c.transfer(shape) +
                                      multiply + d.transfer(shape)),
                          32, data);
    std::vector<Case> sums;
    Data found;
    for (unsigned i = 0; i < 256; ++i) sums.push_back({c.get(data, i / columns, i % columns)});
    const Data starts =
        gpu.evaluate(d.single && !c.single ? "cvt.f32.f16 d32, a16" : "mov.b32 d32, a32", sums);
    for (unsigned i = 0; i < 256; ++i) {
      std::uint32_t sum = starts[i];
      for (unsigned k = 0; k < 16; k += 4) {
        golden::Half4 x, y;
        for (unsigned j = 0; j < 4; ++j)
          x[j] = a.get(data, i / columns, k + j), y[j] = b.get(data, k + j, i % columns);
        sum = c.single || d.single ? golden::dot4_f32(x, y, sum) : golden::dot4_f16(x, y, sum);
      }
      sums[i] = {sum};
      found.push_back(d.get(result, i / columns, i % columns));
    }
    INFO(multiply);
    REQUIRE(
        found ==
        gpu.evaluate(c.single && !d.single ? "cvt.rn.f16.f32 d16, a32" : "mov.b32 d32, a32", sums));
  }
}

TEST_CASE("mma.m8n8k4 computes four products") {
  Gpu gpu;
  Random random(4);
  Data data(32 * 4);
  for (std::uint64_t& word : data) word = random.next() & 0xbfffbfffbfffbfff;
  const Data result = gpu.run(kernel_text(R"(
    ld.v4.b32 {%r0, %r1, %r2, %r3}, [mine]; ld.v4.b32 {%r4, %r5, %r6, %r7}, [mine+16];
    mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%r4, %r5, %r6, %r7}, {%r0, %r1}, {%r2, %r3}, {%r4, %r5, %r6, %r7};
    st.v4.b32 [mine+16], {%r4, %r5, %r6, %r7};)",
                                          4),
                              32, data);
  const auto halves = [](std::uint64_t word) { return std::bit_cast<golden::Half4>(word); };
  for (unsigned lane = 0; lane < 32; ++lane) {
    for (unsigned column = 0; column < 8; ++column) {
      const unsigned holder = (lane & 12) | column % 4 | column / 4 * 16;
      const unsigned word = 4 * lane + 2 + column / 4;
      REQUIRE(halves(result[word])[column % 4] == golden::dot4_f16(halves(data[4 * lane]),
                                                                   halves(data[4 * holder + 1]),
                                                                   halves(data[word])[column % 4]));
    }
  }
}

}  // namespace warpglass::testing
