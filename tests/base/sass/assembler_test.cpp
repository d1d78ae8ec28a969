#include "base/sass/assembler.h"

#include <cmath>
#include <random>
#include <utility>

#include "base/isa/table.h"
#include "base/sass/numbers.h"
#include "tests/base/sass/round_trip.h"
#include "tests/testing.h"

namespace warpglass::sass {
namespace {

using isa::Opcode;
using Kind = isa::Source::Kind;

const isa::Target kStackChip{.max_registers = 63, .divergence = isa::Divergence::kStack};

Listing listing_of(const std::string& text) { return assemble(text, "t.sass", kStackChip).at(0); }

std::string canonical(const std::string& line) {
  return isa::to_string(isa::decode(listing_of(line + "\nEXIT").kernel.code[0]));
}

// Any that the hardware allows, in a kernel with two arguments, two messages and some instructions.
isa::Instruction random_instruction(isa::Operation operation, std::mt19937& random) {
  const auto predicate = [&] {
    return isa::Predicate{std::uint8_t(random() % 8), random() % 2 == 0};
  };
  const auto group = [&](unsigned width) -> std::uint8_t {
    return random() % 8 == 0 ? isa::kZeroRegister : random() % (255 / width) * width;
  };
  const isa::OpcodeInfo& row = isa::info(operation.opcode);
  const isa::Widths widths = isa::widths(operation);
  isa::Instruction out{operation};
  out.guard = predicate();
  if (row.uses('d')) out.d = group(widths.d);
  if (row.uses('P')) out.predicate_out = predicate().index;
  if (row.uses('p')) out.predicate_in = predicate();
  if (row.uses('T') || row.uses('M')) out.immediate = random() % 2;
  if (row.uses('S')) out.immediate = random() % isa::special_registers().values.size();
  const bool only_registers = row.uses('T') || (row.op_class >= isa::OpClass::kTensor &&
                                                row.op_class <= isa::OpClass::kTexture);
  bool field_is_free = true;
  for (const isa::Operand& operand : isa::form_of(row.opcode).operands) {
    if (!operand.is_source() || widths.sources[operand.slot()] == 0) continue;
    Kind kind = only_registers ? Kind::kRegister : Kind(random() % 4);
    if (operand.sign == '!') kind = Kind::kPredicate;
    const bool is_constant = kind == Kind::kImmediate || kind == Kind::kParam;
    if (is_constant && !std::exchange(field_is_free, false)) kind = Kind::kRegister;
    isa::Source& source = out.sources[operand.slot()] = {kind};
    if (kind == Kind::kRegister) source.index = group(widths.sources[operand.slot()]);
    if (kind == Kind::kPredicate) source.index = predicate().index;
    if (kind == Kind::kParam) out.immediate = random() % 6 * 8;
    if (kind == Kind::kImmediate || operand.is_address) out.immediate = random();
  }
  if (isa::has_target(out)) out.immediate %= 2;
  return out;
}

}  // namespace

TEST_CASE("every opcode with every legal set of modifiers survives the text") {
  std::mt19937 random(1);
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    isa::Kernel kernel{.name = "f<\"\\\n\xc3\xa9>(int) // /*",
                       .files = {"a\nb /*.cu"},
                       .messages = {"\"", "two\r\nlines"},
                       .arguments = {{0, 8}, {8, 3}, {12, 0}, {14, 2}},
                       .constants = {{1, false}, {8, true}, {~0U, false}, {}, {5, true}},
                       .constants_offset = 0x30,
                       .registers = 255,
                       .shared_bytes = 12,
                       .local_bytes = 64,
                       .stack_bytes = 16,
                       .stack_tokens = 3,
                       .max_threads = 96};
    const std::vector<isa::Modifiers> legal = isa::legal_modifiers(row.opcode);
    for (std::size_t i = 0; i < 2 * legal.size() + 200; ++i) {
      kernel.code.push_back(
          encode(random_instruction({row.opcode, legal[i % legal.size()]}, random)));
    }
    kernel.code.push_back(encode(isa::Instruction{{Opcode::EXIT}}));
    kernel.lines.resize(kernel.code.size());
    const auto divergence = isa::form_of(row.opcode).mechanism.value_or(isa::Divergence::kStack);
    CHECK_NOTHROW(testing::require_round_trip(kernel, {.divergence = divergence}));
  }
}

TEST_CASE("a literal is read in its source's type") {
  for (const auto& [written, meant] : std::vector<std::pair<const char*, const char*>>{
           {"fadd r0, r1, 2", "FADD R0, R1, 0x40000000"},
           {"FADD R0, R1, -1.5e+0;", "FADD R0, R1, 0xbfc00000"},
           {"FADD R0, -|.5|, R1", "FADD R0, -|0x3f000000|, R1"},
           {"FMUL.SAT.RZ R0, R1, -inf", "FMUL.RZ.SAT R0, R1, 0xff800000"},
           {"FMUL R0, R1, 1e-45", "FMUL R0, R1, 0x1"},
           {"DADD R0, R2, 1.5", "DADD R0, R2, 0x3ff80000"},
           {"MUFU.RCP64H R0, 2", "MUFU.RCP64H R0, 0x40000000"},
           {"HADD2 R0, R1, 0.1", "HADD2 R0, R1, 0x2e662e66"},
           {"F2I.S32.F16 R0, -2", "F2I.S32.F16 R0, 0xc000"},
           {"I2F.F32.S32 R0, -2", "I2F.F32.S32 R0, 0xfffffffe"},
           {"MOV R0, 2", "MOV R0, 0x2"},
           {"MOV R0, 2.0", "MOV R0, 0x40000000"},
           {"MOV R0, -0x2", "MOV R0, 0xfffffffe"},
           {"MOV R0, 010", "MOV R0, 0xa"},
           {"IADD R0, -R1, -2147483648", "IADD R0, -R1, 0x80000000"},
           {"IADD R0, R1, -0x1e", "IADD R0, R1, -0x1e"},
           {"IADD R0, P1, R2", "IADD R0, PT, P1, R2"},
           {"LOP.AND R0, R1, ~0b101", "LOP.AND R0, R1, ~0x5"},
           {"LD.SHARED.U8 R0, [R1 + -3] # far", "LD.SHARED.U8 R0, [R1-0x3]"},
           {"MOV R0, c[NCTAID.y]", "MOV R0, c[0x10]"},
           {"/* one\n two */ Here: MOV R0, here", "MOV R0, 0x0"}}) {
    CHECK(canonical(written) == meant);
  }
}

TEST_CASE("every FP16 value is its own nearest, and a tie goes to the even one") {
  for (std::uint64_t bits = 0; bits < 0x7c00; ++bits) {
    const double value = float_value(bits, isa::Type::kF16);
    const double next = bits == 0x7bff ? 65536 : float_value(bits + 1, isa::Type::kF16);
    REQUIRE(float_bits(-value, isa::Type::kF16) == (bits | 0x8000));
    REQUIRE(float_bits((value + next) / 2, isa::Type::kF16) == bits + bits % 2);
  }
}

TEST_CASE("a mistake is refused with its line and its cause") {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, const char*>>{
           {"FDAD R0, R1, R2", "no opcode FDAD"},
           {"FADD.WIDE R0, R1, R2", "cannot take .WIDE"},
           {"FADD.RZ.RM R0, R1, R2", "cannot take .RM"},
           {"FSETP.LT.EX P0, R1, R2", "cannot take .EX"},
           {"IMIN R0, R1, R2", "needs one of .U32 .S32"},
           {"IMAD.U32.SAT R0, R1, R2, R3", "only a signed .HI"},
           {"IADD R0, -R1, -R2", "at most one source is negated"},
           {"MOV R0, -R1", "cannot take `-`"},
           {"FFMA R0, R1, R2, |R3|", "absolute value"},
           {"DADD R0, R3, R4", "R3 is misaligned"},
           {"LD.GLOBAL.128 R2, [R0]", "R2 is misaligned"},
           {"DADD R62, R0, R0", "uses R63, but the chip allows 63"},
           {"MOV R255, R0", "a register"},
           {"@P7 EXIT", "a predicate"},
           {"IADD R0, 1, 2", "one immediate field"},
           {"ST.SHARED.U32 [R0], 1", "a register"},
           {"ST.SHARED.U32 [R0+0x80000000], R1", "offset"},
           {"IADD R0, R1, 1.5", "not an integer"},
           {"MOV R0, 4294967296", "not an integer of 32 bits"},
           {"FADD R0, R1, 1e39", "outside the range"},
           {"DADD R0, R2, 0.1", "high word"},
           {"IMAD.WIDE.S32 R0, R2, R3, -1", "zero-extended"},
           {"FADD R0, R1", "lacks an operand"},
           {"FADD R0, R1, R2, R3", "too many operands"},
           {"MOV R0, c[0x28]", "past the parameter bank"},
           {"DADD R0, R0, c[x+4]", "misaligned"},
           {"MOV R0, c[y]", "named y"},
           {"BRA nowhere", "no label named nowhere"},
           {"BRA 9", "past the last instruction"},
           {"START: NOP", "already defined, on line 2"},
           {"BSSY B0", "needs barrier registers"},
           {"TRAP 0", "no .message 0"},
           {"TRAP \"open", "closing quote"},
           {"SYS.PRINTF", "mailbox"},
           {"S2R R0, SR.TIDX", "SR.TID.X"},
           {"NOP // one\rNOP", "bare CR"},
           {"/* open", "never ends"},
           {".blok 3", "nearest is .block"},
           {".block 0", "from 1"},
           {".buffer y u8[300000000]", "a count that fits"},
           {".buffer y u8[2] = 256", "8 bits"},
           {".expect x = 1 2", "2 values for 4 elements"},
           {".expect x[3] = 1 2", "2 values for 1 elements"},
           {".expect x[2..4] = 1", "from 2 to 3"},
           {".expect x = 1 within 1", "end of the line"}}) {
    CHECK_THROWS_WITH(listing_of(".buffer x u32[4]\nstart:\n" + line + "\nEXIT"),
                      testing::mentions("t.sass:3: ") && testing::mentions(cause));
  }
  for (const char* last : {"NOP", "@P0 EXIT", "CALL R0, 0x1"}) {
    CHECK_THROWS_WITH(listing_of(std::string("NOP\n") + last + "\n\n.kernel next\nEXIT"),
                      testing::mentions("t.sass:2: lanes could run past"));
  }
  CHECK_THROWS_WITH(assemble("SSY 0\nEXIT", "t.sass", {}), testing::mentions("a stack of tokens"));
  CHECK_THROWS_WITH(listing_of(".const 0x20 1\n.param n u32"),
                    testing::mentions("t.sass:2: arguments"));
  CHECK_THROWS_WITH(listing_of(""), testing::mentions("t.sass:1: the file has no instructions"));
}

TEST_CASE("directives lay out arguments, fill buffers and judge them") {
  const Listing listing = listing_of(
      ".grid 2, 3\n.param n u8 = 7\n.buffer x s16[6] = ramp 2 -1\n.buffer y f32[2] = random 3\n"
      ".expect x[1] = 1 0\n.expect x[3..5] = repeat -1 -2\n.expect y = 0 within 1\nEXIT");
  CHECK(listing.grid == std::array<std::uint32_t, 3>{2, 3, 1});
  CHECK(listing.kernel.arguments.at(1).offset == 8);
  Comparison comparison;
  for (const Variable& each : listing.variables) {
    comparison.add(each, each.bytes_of(each.fills.at(0)), "t.sass");
  }
  CHECK(comparison.checked == 7);
  CHECK(comparison.messages ==
        std::vector<std::string>{"t.sass:6: x[5] is -3 (0xfffd), but -1 (0xffff) was expected"});

  const std::array<float, 2> far = {1.5F, NAN};
  comparison.add(listing.variables[2], std::bit_cast<std::array<std::uint8_t, 8>>(far), "t.sass");
  CHECK(comparison.wrong == 3);
}

}  // namespace warpglass::sass
