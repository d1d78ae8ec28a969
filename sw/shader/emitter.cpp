#include "sw/shader/emitter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "sw/shader/include/warpglass/uniforms.h"

namespace warpglass::shader {
namespace {

bool is_literal(const Value& a) { return a.starts_with("0f"); }

// A subnormal counts as 0.
bool is_nonzero_literal(const Value& a) {
  return is_literal(a) && (std::stoul(a.substr(2), nullptr, 16) & 0x7f800000) != 0;
}

}  // namespace

Value literal(float number) {
  return fmt::format("0f{:08X}", std::bit_cast<std::uint32_t>(number));
}

Value braced(std::span<const Value> values) {
  return fmt::format("{{{}}}", fmt::join(values, ", "));
}

void Emitter::set_line(unsigned line) { body_ += fmt::format("  .loc 1 {} 1\n", line); }

Value Emitter::op(std::string_view opcode, const std::vector<Value>& operands, char kind) {
  Value result = fmt::format("%{}{}", kind, registers_++);
  statement(fmt::format("{} {}, {}", opcode, result, fmt::join(operands, ", ")));
  return result;
}

Vector Emitter::op4(std::string_view opcode, const std::vector<Value>& operands) {
  Vector results;
  for (Value& result : results) result = fmt::format("%r{}", registers_++);
  statement(fmt::format("{} {}, {}", opcode, braced(results), fmt::join(operands, ", ")));
  return results;
}

Value Emitter::arithmetic(std::string_view name, const std::vector<Value>& operands) {
  Value result = op(fmt::format("{}.rn.ftz.f32", name), operands);
  results_[result] = {name, operands};
  return result;
}

bool Emitter::is_finite(const Value& a) const { return is_literal(a) || finite_.contains(a); }

Value Emitter::as_finite_as(const Value& result, const std::vector<Value>& operands) {
  const bool all = std::ranges::all_of(operands, [&](const Value& a) { return is_finite(a); });
  return all ? finite(result) : result;
}

Value Emitter::factor(const Value& a, const Value& other) {
  if (!zero_wins_ || is_finite(a) || a == other || is_nonzero_literal(other)) return a;
  return select(compare("eq", other, literal(0)), literal(0), a);
}

Value Emitter::saturate(const Value& a) {
  const auto found = results_.find(a);
  const Arithmetic how =
      found != results_.end() ? found->second : Arithmetic{"add", {a, literal(0)}};
  return finite(op(fmt::format("{}.rn.ftz.sat.f32", how.name), how.operands));
}

Value Emitter::clamp(const Value& a, float bound) {
  return finite(minimum(maximum(a, literal(-bound)), literal(bound)));
}

Value Emitter::dot(std::span<const Value> a, std::span<const Value> b) {
  Value sum = multiply(a[0], b[0]);
  for (std::size_t i = 1; i < a.size(); ++i) sum = multiply_add(a[i], b[i], sum);
  return sum;
}

Value Emitter::sfu(std::string_view function, const Value& a) {
  return op(fmt::format("{}.approx.ftz.f32", function), {a});
}

Value Emitter::compare(std::string_view how, const Value& a, const Value& b) {
  return op(fmt::format("setp.{}.ftz.f32", how), {a, b}, 'p');
}

Value Emitter::uniform(std::size_t offset, char kind, const Value& index) {
  const Value base = index.empty() ? "uniforms" : op("add.u64", {"%uniforms", index}, 'd');
  return finite(op(kind == 'd' ? "ld.param.b64" : "ld.param.f32",
                   {fmt::format("[{}+{}]", base, offset)}, kind));
}

Vector Emitter::load_shared(const Value& base, unsigned offset) {
  return op4("ld.shared.v4.b32", {fmt::format("[{}+{}]", base, offset)});
}

void Emitter::store_shared(const Value& base, unsigned offset, const Vector& values) {
  statement(fmt::format("st.shared.v4.f32 [{}+{}], {}", base, offset, braced(values)));
}

std::string Emitter::finish(const std::string& file, unsigned record_bytes) const {
  std::string quoted;
  for (const unsigned char c : file) {
    quoted +=
        c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, char(c));
  }
  return fmt::format(
      ".version 7.0\n.target sm_70\n.address_size 64\n.file 1 \"{0}\"\n"
      ".entry {1}(.param .align 16 .b8 uniforms[{2}]) {{\n"
      "  .reg .b32 %r<{3}>, %record;\n  .reg .b64 %d<{3}>, %uniforms;\n  .reg .pred %p<{3}>;\n"
      "  .loc 1 1 1\n  mov.u64 %uniforms, uniforms;\n"
      "  mov.u32 %record, %tid.x;\n  mul.lo.u32 %record, %record, {4};\n{5}  ret;\n}}\n",
      quoted, kEntry, sizeof(Uniforms), std::max(registers_, 1U), record_bytes, body_);
}

}  // namespace warpglass::shader
