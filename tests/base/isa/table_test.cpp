// The table of opcodes, against the C++ types and against the verilated decode_pkg.
#include "base/isa/table.h"

#include <fmt/core.h>

#include <random>

#include "base/isa/instruction.h"
#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/process.h"
#include "tests/testing.h"

namespace warpglass::isa {
namespace {

Instruction with_random_operands(Operation operation, std::mt19937& random) {
  Instruction instruction{operation};
  instruction.guard = {std::uint8_t(random() % 8), random() % 2 == 0};
  instruction.predicate_in = {std::uint8_t(random() % 8), random() % 2 == 0};
  instruction.predicate_out = random() % 8;
  instruction.d = random();
  instruction.immediate = random();
  for (Source& source : instruction.sources) {
    source = {Source::Kind(random() % 4), std::uint8_t(random())};
  }
  return instruction;
}

// Every legal operation, and its neighbours. For some of each opcode, all the values of all its
// fields of up to four bits, wherever they lie. And every code that is no opcode.
std::vector<Operation> decoder_stimulus(std::mt19937& random) {
  std::vector<Operation> operations;
  const auto add = [&](Opcode opcode, Modifiers mods, std::uint32_t flipped) {
    operations.push_back({opcode, std::bit_cast<Modifiers>(mods.bits() ^ flipped)});
  };
  for (const OpcodeInfo& row : all_opcodes()) {
    const std::vector<Modifiers> legal = legal_modifiers(row.opcode);
    for (const Modifiers mods : legal) {
      add(row.opcode, mods, 0);
      for (const Choice& choice : form_of(row.opcode).modifiers) {
        add(row.opcode, mods, random() & choice.field->mask());
      }
    }
    for (unsigned bit = 0; bit < 32; ++bit) {
      for (std::uint32_t nibble = 1; nibble < 16; nibble += 2) {
        add(row.opcode, legal[random() % legal.size()], nibble << bit);
      }
    }
  }
  for (unsigned code = 0; code < 256; ++code) add(Opcode(code), Modifiers{}, 0);
  return operations;
}

// As decoder_check.sv prints it.
std::string decoded_line(const Instruction& in) {
  if (why_illegal(in)) return "illegal";
  const OpcodeInfo& row = info(in.opcode);
  const Widths width = widths(in);
  const std::optional<Divergence> mechanism = form_of(in.opcode).mechanism;
  const bool has_offset = row.op_class == OpClass::kMemory && row.uses('a');
  const int immediate = has_offset      ? 1
                        : row.uses('T') ? 2
                        : row.uses('S') ? 3
                        : row.uses('M') ? 4
                                        : 0;
  const auto& [a, b, c] = in.sources;
  return fmt::format(
      "{} {} | {} {} {} {} {:d} {:d} {} | {:d} {:d} | {} {:d} {} {:d} {} {} | {} {} {} {} {} {} | "
      "{} 0 {} {}",
      mode(row.op_class), mode(row.unit()), width.d, width.sources[0], width.sources[1],
      width.sources[2], row.uses('P'), row.uses('p'), immediate, mechanism == Divergence::kStack,
      mechanism == Divergence::kIndependentThreads, in.guard.index, in.guard.negated,
      in.predicate_in.index, in.predicate_in.negated, in.predicate_out, in.d, mode(a.kind), a.index,
      mode(b.kind), b.index, mode(c.kind), c.index, in.immediate, kZeroRegister, kTruePredicate);
}

}  // namespace

TEST_CASE("the table's fields are the members of Modifiers") {
  const auto text = [](Opcode opcode, Modifiers mods) {
    Instruction instruction{{opcode, mods}};
    CHECK(!why_illegal(instruction));
    return to_string(instruction);
  };
  CHECK(text(Opcode::FFMA, Modifiers{.round = Round::kDown, .ftz = 1, .neg_a = 1, .abs_b = 1}) ==
        "FFMA.RM.FTZ RZ, -RZ, |RZ|, RZ");
  CHECK(text(Opcode::FFMA, Modifiers{.sat = 1, .neg_c = 1, .abs_a = 1}) ==
        "FFMA.SAT RZ, |RZ|, RZ, -RZ");
  CHECK(text(Opcode::IADD, Modifiers{.neg_b = 1, .carry = 1}) == "IADD.X RZ, RZ, -RZ, PT");
  CHECK(text(Opcode::ISETP,
             Modifiers{.is_signed = 1, .compare = Compare::kGe, .combine = Combine::kChain}) ==
        "ISETP.GE.S32.EX PT, RZ, RZ");
  CHECK(text(Opcode::F2I, Modifiers{.type = Type::kS16, .from = Type::kF64}) ==
        "F2I.S16.F64 RZ, RZ");
  CHECK(text(Opcode::HMMA, Modifiers{.mode = 3 | kMmaAColumnMajor, .type = Type::kF32}) ==
        "HMMA.STEP3.COL.COL.F32 RZ, RZ, RZ, RZ");
  CHECK(text(Opcode::HMMA, Modifiers{.mode = kMmaBRowMajor, .type = Type::kF16}) ==
        "HMMA.STEP0.ROW.ROW.F16 RZ, RZ, RZ, RZ");
  CHECK(text(Opcode::ATOM,
             Modifiers{
                 .mode = mode(AtomicMode::kCas), .type = Type::kU64, .space = Space::kShared}) ==
        "ATOM.SHARED.CAS.U64 RZ, [RZ], RZ, RZ");
  CHECK(text(Opcode::BSYNC, Modifiers{.mode = 15}) == "BSYNC B15");
}

TEST_CASE("a texture's coordinates and gradients have the widths of its geometry") {
  for (const Modifiers mods : legal_modifiers(Opcode::TEX)) {
    const Widths width = widths({Opcode::TEX, mods});
    const unsigned coordinates = coordinates_of(mods.geometry());
    const bool has_gradients = mods.mode_as<TextureMode>() == TextureMode::kGradient;
    CHECK(width.sources[0] == std::bit_ceil(coordinates + (is_layered(mods.geometry()) ? 1 : 0)));
    CHECK(width.sources[1] == (has_gradients && coordinates == 3 ? 4 : 2));
  }
}

TEST_CASE("decode_pkg lints clean, and decodes every operation as the C++ does") {
  std::mt19937 random(1);
  std::vector<Instruction> instructions;
  std::string words;
  for (const Operation operation : decoder_stimulus(random)) {
    const Word word = encode(instructions.emplace_back(with_random_operands(operation, random)));
    words += fmt::format("{:016x}{:016x}\n", word[1], word[0]);
  }
  const TemporaryDir folder;
  write_file(folder.path() / "words.txt", words);
  write_file(folder.path() / "main.cpp",
             "#include \"Vdecoder_check.h\"\nint main() { Vdecoder_check().eval(); }\n");
  const std::filesystem::path root = testing::source_dir();
  const ProcessResult built =
      run_process({.arguments = {"verilator", "-Wall", "--cc", "--exe", "--build", "--top-module",
                                 "decoder_check", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0",
                                 root / "rtl/verilator.vlt", root / "rtl/common/isa_pkg.sv",
                                 root / "rtl/sm/decode_pkg.sv",
                                 root / "tests/base/isa/decoder_check.sv", "main.cpp"},
                   .directory = folder.path()});
  INFO(built.err);
  REQUIRE(built.status == 0);
  const ProcessResult decoded = run_process(
      {.arguments = {folder.path() / "obj_dir/Vdecoder_check"}, .directory = folder.path()});

  const std::vector<std::string_view> lines = split_lines(decoded.out);
  REQUIRE(lines.size() == instructions.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string expected = decoded_line(instructions[i]);
    if (lines[i] == expected) continue;
    FAIL(fmt::format("opcode {:#x}, modifiers {:#x}: the package gives {}, and the C++ {}",
                     mode(instructions[i].opcode), instructions[i].mods.bits(), lines[i],
                     expected));
  }
  const std::size_t illegal = std::ranges::count(lines, "illegal");
  CHECK((illegal > 10000 && lines.size() - illegal > 10000));
}

}  // namespace warpglass::isa
