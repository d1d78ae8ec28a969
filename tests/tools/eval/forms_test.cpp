// The spellings of instructions and of values.
#include "tests/testing.h"
#include "tools/eval/machine.h"
#include "tools/eval/reference.h"
#include "tools/eval/sweeps.h"

namespace warpglass::testing {
namespace {

std::uint64_t operand(std::string_view text, std::string_view type) {
  return eval::parse_operand(text, *eval::ValueType::named(type));
}

TEST_CASE("Every instruction compiles and runs in lockstep on the RTL") {
  units::Library library({});
  benches::Result result;
  eval::Machine machine(library, {"gv100", {}, {16, 16, 8, 16, 4, 4, 2}},
                        eval::Machine::Check::kLockstep, result);
  const std::vector<eval::Form> forms = eval::all_forms();
  for (const eval::Form& form : forms) {
    CAPTURE(form.text);
    CHECK_NOTHROW(sweep_random(machine, compile(form, {}), {.count = 32}));
  }
  CHECK(result.cases == 32 * forms.size());
}

TEST_CASE("Modifiers may come in any order but types may not") {
  CHECK(eval::parse_form("fma.sat.ftz.rm.f32").text == "fma.rm.ftz.sat.f32");
  CHECK(eval::parse_form("prmt.f4e.b32").text == "prmt.b32.f4e");
  CHECK(eval::parse_form("cvt.rn.f32.s64").result.name() == "f32");
  for (const char* wrong :
       {"cvt.rn.s64.f32", "add.rn.s32", "add.ftz.f64", "add.rn.rn.f32", "add", "", "."}) {
    CHECK_THROWS_WITH(eval::parse_form(wrong), mentions("the nearest is"));
  }
}

TEST_CASE("An operand is a bit pattern only with a prefix or at full width") {
  CHECK(operand("40000000", "f32") == 0x40000000);
  CHECK(operand("4000000", "f32") == 0x4a742400);
  CHECK(operand("0F3F800000", "f32") == 0x3f800000);
  CHECK(operand("0x1", "f64") == 1);
  CHECK(operand("0x1.8p1", "f32") == 0x40400000);
  CHECK(operand("-0", "f16") == 0x8000);
  CHECK(operand("1e99", "f32") == 0x7f800000);
  CHECK(operand("10000000", "u32") == 0x10000000);
  CHECK(operand("+10000000", "u32") == 10000000);
  CHECK(operand("-1", "u16") == 0xffff);
  CHECK(operand("-9223372036854775808", "s64") == 0x8000000000000000);
  for (const char* wrong : {"65536", "-32769", "1.0", "", "0x", "0x10000", "--1"}) {
    CHECK_THROWS_AS(operand(wrong, "s16"), InputError);
  }
}

TEST_CASE("A decimal operand is rounded only once") {
  CHECK(operand("1.00048828125", "f16") == 0x3c00);
  CHECK(operand("1.00048828125000000000000001", "f16") == 0x3c01);
  CHECK(operand("1e-400", "f32") == 0);
}

TEST_CASE("The error of a result is measured from the exact value") {
  const auto square = eval::reference(eval::parse_form("mul.rz.f64"),
                                      {0x3ff0000000000001, 0x3ff0000000000001}, 0x3ff0000000000002);
  CHECK_THAT(square->value, mentions("0x1.00000000000020000000000001p+0"));
  CHECK(square->error_ulps == -0x1p-52);
  const auto overflow = eval::reference(eval::parse_form("add.f16"), {0x7800, 0x7800}, 0x7c00);
  CHECK(overflow->value == "0x1p+16 (65536)");
  CHECK(overflow->error_ulps > 1e308);
  CHECK_FALSE(eval::reference(eval::parse_form("cvt.rni.f32.f32"), {0x40200000}, 0x40000000));
  CHECK_FALSE(eval::reference(eval::parse_form("rcp.rn.f32"), {0}, 0x7f800000));
}

}  // namespace
}  // namespace warpglass::testing
