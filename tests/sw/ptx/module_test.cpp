// What the compiler reads, what it refuses, and the shape of the code that it writes.
#include <fmt/core.h>

#include "tests/sw/ptx/gpu.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

isa::Kernel compile(const std::string& text) {
  return ptx::Module(text, "test.ptx").compile("k", {});
}

std::vector<std::uint32_t> find_all(const isa::Kernel& kernel, isa::Opcode opcode) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t pc = 0; pc < kernel.code.size(); ++pc) {
    if (isa::decode(kernel.code[pc]).opcode == opcode) found.push_back(pc);
  }
  return found;
}

std::string repeated(const std::string& text, unsigned times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

}  // namespace

TEST_CASE("the syntax of real compilers is read") {
  Gpu gpu;
  const auto result = [&](const std::string& statements) {
    return gpu.run(kernel_text(statements + " st.u32 [mine], %r1;"), 1, {0x500000000})[0] &
           0xffffffff;
  };
  CHECK(result("mov.u32 %r1, 1; { mov.u32 %r1, 2; .reg .b32 %r1; mov.u32 %r1, 3; }") == 2);
  CHECK(result("{.reg.f16 low,high;mov.b32 {low,high},0x20001;mov.b32 %r1,{high,low};}") ==
        0x10002);
  CHECK(
      result("mov.u32 %r1, 0; { bra L; L: add.u32 %r1, %r1, 1; } { bra L; mov.u32 %r1, 9; L: }") ==
      1);
  CHECK(result("$L__BB0_1:\n.pragma \"nounroll\";\nadd.s64 %d0, mine, 12; ld.u32 %r1, [%d0+-8];") ==
        5);
  CHECK(result("/* a\n comment */ mov.u32 %r1, 010; add.u32 %r1, %r1, 0b11U; // more\n") == 11);
  CHECK(result("mov.u32 %r1, WARP_SZ;") == 32);
  CHECK(result("mov.u32 %r1, (WARP_SZ - 8 - 4 << 8) | 7 % 4 * -~0 ^ -9 / -4;") == 0x1401);
  CHECK(result("ld.u32 %r1, [mine + 3*4 - (1 << 3)];") == 5);
  CHECK(result(".shared .b8 s[3*4]; mov.u32 %r1, %total_smem_size;") == 1024);
  CHECK(result("alloca.u64 %d0, 5; stacksave.u64 %d1; alloca.u64 %d2, 4; stackrestore.u64 %d1;"
               "alloca.u64 %d3, 4, 4; st.local.u32 [%d2], 7; st.local.u32 [%d0], 8;"
               "ld.local.u32 %r1, [%d3];") == 7);
  CHECK(result("mov.f32 %r1, 0F3FC00000;") == 0x3fc00000);
  CHECK(result(".reg .v2 .u32 v; ld.global.L1::no_allocate.v2.u32 v, [mine]; mov.u32 %r1, v.y;") ==
        5);
  CHECK(result("st.u8 [mine], 0x180; ld.s8 %d0, [mine]; mov.b64 {_, %r1}, %d0;") == 0xffffffff);
  CHECK_THROWS_WITH(result("alloca.u64 %d0, 1025;"), mentions("stack overflow"));
}

TEST_CASE("a byte-order mark and CRLF and a terminator change nothing") {
  const std::string clean = kernel_text("st.u32 [mine], id;");
  std::string messy = "\xef\xbb\xbf";
  for (const char c : clean) messy += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(isa::disassemble(compile(messy + '\0')) == isa::disassemble(compile(clean)));
}

TEST_CASE("bad text is refused with its line") {
  const auto refuses = [](const std::string& line, const std::string& message) {
    CHECK_THROWS_WITH(ptx::Module(".version 7.0\n\n" + line, "bad.ptx"),
                      mentions("bad.ptx:3: " + message));
  };
  refuses("int main() {}", "expected a declaration, but found 'int'");
  refuses(".address_size 32", "only 64-bit");
  refuses(".entry k() { add.u32 a, b c; }", "expected ';', but found 'c'");
  refuses(".entry k() { ret;", "expected an instruction, but the PTX ends");
  refuses(".entry k() { bra nowhere;\n}", "there is no label 'nowhere'");
  refuses(".entry k() { L: L: }", "L is defined twice");
  refuses(".entry k() {} .entry k() {}", "k is defined twice");
  refuses(".entry k() { mov.f32 a, 0f3f80; }", "expected a number");
  refuses(".global .u8 x[4 / (2 - 2)];", "division by zero");
  refuses(".global .u24 x;", "expected a type");
  refuses(".global .align 3 .u32 x;", ".align needs a power of two");
  refuses(".global .u8 x[1] = {1, 2};", "x has more initial values");
  refuses(".global .u64 x = y;", "y is not a declared");
  refuses(".global .u64 x[4294967296][4294967296];", "x is larger than the limit");
  refuses("/* open", "this comment never ends");
  refuses(".file 1 \"open", "this string never ends");
  refuses(
      "\x7f"
      "ELF",
      "byte 0x7f is not PTX text");
  refuses(".entry k() " + repeated("{", 100000), "scopes nest deeper");
  refuses(".entry k() { mov.b32 a, " + repeated("{", 100000), "operands nest deeper");
  std::string heads, tails;
  for (unsigned i = 0; i < 300; ++i) {
    heads += fmt::format("L{}: ld.volatile.u32 %r0, [mine];", i);
    tails += fmt::format("setp.eq.u32 %p0, %r0, {0}; @%p0 bra L{0};", 299 - i);
  }
  CHECK_THROWS_WITH(compile(kernel_text(heads + tails)), mentions("loops that nest deeper"));
  CHECK_THROWS_WITH(compile(".entry other() {}"), mentions("there is no kernel k"));
  CHECK_THROWS_WITH(compile(".entry k() { .local .b8 x[4294967296]; }"),
                    mentions("test.ptx:1: kernel k has more"));
}

TEST_CASE("variables are listed and their addresses relocated") {
  const ptx::Module module(R"(
    .extern .global .u32 elsewhere;
    .visible .const .align 8 .s16 grid[2][3] = {{1, -2}, {3}};
    .global .b8 $str$1[] = {104, 105};
    .global .attribute(.managed) .u64 pointers[4] = {grid, generic(grid)+2, $str$1+1};
    .global .u8 packed[2] = {0xFF(generic($str$1)), 0xFF00(generic($str$1))};
    .entry _Z1kv() {})",
                           "test.ptx");
  const std::vector<ptx::Variable> variables = module.variables();
  REQUIRE(variables.size() == 4);
  CHECK((variables[0].name == "grid" && variables[0].space == isa::Space::kConstant));
  CHECK((variables[0].bytes == 12 && variables[0].alignment == 8 && variables[1].bytes == 2));
  const std::vector<isa::Address> at = {0x200000000010, 0x200000000320, 0, 0};
  using Bytes = std::vector<std::uint8_t>;
  CHECK(module.initial_bytes(0, at) == Bytes{1, 0, 0xfe, 0xff, 0, 0, 3, 0});
  CHECK(module.initial_bytes(2, at) == Bytes{0x10, 0,    0, 0, 0,    0, 0, 0, 0x12, 0,    0, 0,
                                             0,    0x20, 0, 0, 0x21, 3, 0, 0, 0,    0x20, 0, 0});
  CHECK(module.initial_bytes(3, at) == Bytes{0x20, 3});
  CHECK(module.kernels() == std::vector<std::string>{"_Z1kv"});
  CHECK(module.compile("_Z1kv", {}, at).name == "k()");
}

TEST_CASE("arguments are aligned and launch bounds limit the registers") {
  const isa::Kernel kernel = compile(R"(.entry k(.param .u8 a, .param .align 16 .b8 b[20],
    .param .u64 .ptr .global .align 1 c) .maxntid 16, 4, 1 {})");
  REQUIRE(kernel.arguments.size() == 3);
  CHECK((kernel.arguments[1].offset == 16 && kernel.arguments[1].bytes == 20 &&
         kernel.arguments[2].offset == 40));
  CHECK(kernel.max_threads == 64);

  std::string loads, stores;
  for (unsigned i = 0; i < 60; ++i) {
    loads += fmt::format("ld.volatile.u32 %r{}, [mine];", i);
    stores += fmt::format("st.volatile.u32 [mine], %r{};", i);
  }
  const auto registers = [&](const std::string& bounds, const std::string& after = "") {
    std::string text = kernel_text(loads + stores) + after;
    return compile(text.insert(text.find('{'), bounds)).registers;
  };
  CHECK(registers("") == 63);
  CHECK(registers(".maxnreg 40") <= 40);
  CHECK(registers("", ".pragma \"maxrregcount 24\";") <= 24);
  CHECK(registers(".maxntid 64", ".pragma \"maxrregcount 24\";") == 63);
  CHECK(registers(".maxntid 1024 .minnctapersm 2") <= 32);
}

TEST_CASE("a line is the innermost in the files of the user") {
  const isa::Kernel kernel = compile(R"(.entry k() {
    membar.cta;
    .loc 1 10 1
    membar.cta;
    .loc 1 0 1
    membar.cta;
    .loc 3 20 1, function_name $L__info_string0, inlined_at 1 11 2
    .loc 2 500 9, function_name $L__info_string1+4, inlined_at 3 20 1
    membar.cta;
    .loc 4 600 9
    membar.cta;
  }
  .file 1 "/home/a b/main.cu", 1700000000, 123
  .file 2 "/opt/share/warpglass/include/mma.h"
  .file 3 "/home" "helper.cuh"
  .file 4 "/usr/local/cuda/include/cuda_fp16.hpp"
  .section .debug_str { $L__info_string0: .b8 95,90,0 })");
  std::vector<std::string> places;
  for (const std::uint32_t pc : find_all(kernel, isa::Opcode::MEMBAR))
    places.push_back(kernel.place(pc));
  CHECK(places == std::vector<std::string>{"test.ptx:2", "/home/a b/main.cu:10",
                                           "/home/a b/main.cu:10", "/home/helper.cuh:20",
                                           "/home/helper.cuh:20"});
}

TEST_CASE("addresses and signs and short branches cost no instructions of their own") {
  const isa::Kernel kernel = compile(kernel_text(R"(.shared .f32 tile[64];
    cvt.u64.u32 %d0, id; shl.b64 %d0, %d0, 2; mov.u64 %d1, tile; add.s64 %d0, %d1, %d0;
    add.s64 %d0, %d0, 4; ld.shared.f32 %r0, [%d0]; abs.f32 %r1, %r0; neg.f32 %r1, %r1;
    setp.lt.f32 %p0, %r1, 0fbf800000; @%p0 bra SKIP; atom.global.add.f32 %r2, [mine+4], %r0;
  SKIP:
    st.shared.f32 [%d0+4], %r0;)"));
  INFO(isa::disassemble(kernel));
  CHECK(kernel.code.size() == 11);
  CHECK(find_all(kernel, isa::Opcode::RED).size() == 1);
  CHECK(find_all(kernel, isa::Opcode::BRA).empty());
}

TEST_CASE("loads are hoisted but never across a clock read or a barrier") {
  const auto load_comes_first = [](const std::string& between) {
    const isa::Kernel kernel = compile(
        kernel_text("ld.global.f32 %r0, [mine]; mul.rn.f32 %r0, %r0, %r0;" + between +
                    "ld.global.f32 %r1, [mine+4]; add.f32 %r0, %r0, %r1; st.f32 [mine], %r0;"));
    return find_all(kernel, isa::Opcode::LD).at(1) < find_all(kernel, isa::Opcode::FMUL).at(0);
  };
  CHECK(load_comes_first(""));
  for (const char* fence :
       {"mov.u32 %r9, %clock;", "bar.sync 0;", "membar.gl;", "st.volatile.shared.u32 [0], 0;"}) {
    CHECK_FALSE(load_comes_first(fence));
  }
}

TEST_CASE("the reciprocal of an invariant divisor leaves the loop unless a clock is read") {
  const auto is_hoisted = [](const std::string& more) {
    const isa::Kernel kernel =
        compile(kernel_text("ld.u32 %r0, [mine]; L: div.u32 %r0, %r0, id;" + more +
                            "setp.gt.u32 %p0, %r0, 9; @%p0 bra L; st.u32 [mine], %r0;"));
    const std::uint32_t top =
        isa::decode(kernel.code[find_all(kernel, isa::Opcode::BRA).at(0)]).immediate;
    return find_all(kernel, isa::Opcode::MUFU).at(0) < top;
  };
  CHECK(is_hoisted(""));
  CHECK_FALSE(is_hoisted("mov.u64 %d9, %clock64;"));
}

TEST_CASE("a kernel with 16000 registers and 2000 branches is compiled and runs") {
  std::string body = ".reg .b32 v<16001>; ld.u32 v0, [mine];";
  std::uint32_t value = 1;
  for (unsigned i = 1; i <= 16000; ++i) {
    body += fmt::format("mad.lo.u32 v{}, v{}, 3, {};\n", i, i - 1, i);
    value = value * 3 + i;
    if (i % 8 == 0)
      body += fmt::format("setp.eq.u32 %p0, v{0}, 0; @%p0 bra L{0}; membar.cta; L{0}:", i);
  }
  Gpu gpu;
  CHECK(gpu.run(kernel_text(body + "st.u32 [mine], v16000;"), 1, {1})[0] == value);
  CHECK(gpu.kernel.registers <= 8);
}

}  // namespace warpglass::testing
