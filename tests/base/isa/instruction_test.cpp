#include "base/isa/instruction.h"

#include <random>

#include "tests/testing.h"

namespace warpglass::isa {

TEST_CASE("every instruction survives its encoding") {
  std::mt19937 random(1);
  for (const OpcodeInfo& row : all_opcodes()) {
    for (int trial = 0; trial < 50; ++trial) {
      Instruction instruction;
      instruction.opcode = row.opcode;
      instruction.mods = std::bit_cast<Modifiers>(std::uint32_t(random()));
      instruction.guard = {std::uint8_t(random() % 8), random() % 2 == 0};
      instruction.predicate_in = {std::uint8_t(random() % 8), random() % 2 == 0};
      instruction.predicate_out = random() % 8;
      instruction.d = random();
      instruction.immediate = random();
      for (Source& source : instruction.sources) {
        source = {Source::Kind(random() % 4), std::uint8_t(random())};
      }
      REQUIRE(decode(encode(instruction)) == instruction);
    }
  }
}

TEST_CASE("an instruction's text and footprint show its operands") {
  Instruction mad{{Opcode::IMAD, {.is_signed = 1, .mode = mode(MultiplyMode::kWide)}}};
  mad.guard = {2, true};
  mad.d = 4;
  mad.sources = {Source{.index = 0}, Source{Source::Kind::kParam}, Source{.index = 6}};
  mad.immediate = 0x24;
  CHECK(to_string(mad) == "@!P2 IMAD.WIDE.S32 R4, R0, c[0x24], R6");

  const Footprint used = footprint(mad);
  CHECK((used.write.first == 4 && used.write.count == 2));
  CHECK((used.reads[0].count == 1 && used.reads[1].count == 0 && used.reads[2].count == 2));
  CHECK((used.predicates_read == 4 && used.predicates_written == 0));

  Instruction store{{Opcode::ST, {.type = Type::kB128, .space = Space::kShared}}};
  store.sources = {Source{.index = 1}, Source{.index = 8}};
  store.immediate = -16;
  CHECK(to_string(store) == "ST.SHARED.128 [R1-0x10], R8");
  CHECK_FALSE(footprint(store).writes_anything());
}

}  // namespace warpglass::isa
