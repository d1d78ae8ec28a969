// Writes one kernel of straight-line PTX. Each result gets a new register, and the PTX compiler
// drops those that nothing reads.
#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::shader {

using Value = std::string;  // a PTX register or literal
using Vector = std::array<Value, 4>;

Value literal(float number);

class Emitter {
 public:
  // In Direct3D 9, 0 times anything is 0. The ALUs follow IEEE 754, so with `zero_wins` a factor
  // that may be infinite or NaN is first replaced, where the other factor is 0.
  explicit Emitter(bool zero_wins) : zero_wins_(zero_wins) {}

  void set_line(unsigned line);
  void statement(const std::string& text) { body_ += "  " + text + ";\n"; }

  // `opcode result, operands...`. The result is 32 bits, a predicate or 64 bits: r, p or d.
  Value op(std::string_view opcode, const std::vector<Value>& operands, char kind = 'r');
  Vector op4(std::string_view opcode, const std::vector<Value>& operands);

  Value add(const Value& a, const Value& b) { return arithmetic("add", {a, b}); }
  Value subtract(const Value& a, const Value& b) { return arithmetic("sub", {a, b}); }
  Value multiply(const Value& a, const Value& b) {
    return arithmetic("mul", {factor(a, b), factor(b, a)});
  }
  Value multiply_add(const Value& a, const Value& b, const Value& c) {
    return arithmetic("fma", {factor(a, b), factor(b, a), c});
  }
  Value ieee_multiply(const Value& a, const Value& b) { return arithmetic("mul", {a, b}); }
  Value negate(const Value& a) { return as_finite_as(op("neg.ftz.f32", {a}), {a}); }
  Value absolute(const Value& a) { return as_finite_as(op("abs.ftz.f32", {a}), {a}); }
  Value minimum(const Value& a, const Value& b) { return op("min.ftz.f32", {a, b}); }
  Value maximum(const Value& a, const Value& b) { return op("max.ftz.f32", {a, b}); }
  Value floor(const Value& a) { return op("cvt.rmi.ftz.f32.f32", {a}); }
  Value clamp(const Value& a, float bound);  // to either side of zero
  Value saturate(const Value& a);
  Value dot(std::span<const Value> a, std::span<const Value> b);
  Value sfu(std::string_view function, const Value& a);
  Value compare(std::string_view how, const Value& a, const Value& b);
  Value select(const Value& condition, const Value& a, const Value& b) {
    return as_finite_as(op("selp.f32", {a, b, condition}), {a, b});
  }

  // Vouches that a product with it needs no care.
  Value finite(const Value& a) { return *finite_.insert(a).first; }

  // Of the kernel's argument, at `offset` bytes plus the register `index`, if there is one.
  Value uniform(std::size_t offset, char kind = 'r', const Value& index = "");
  Vector load_shared(const Value& base, unsigned offset);
  void store_shared(const Value& base, unsigned offset, const Vector& values);

  // The address of the thread's record.
  static Value record() { return "%record"; }
  std::string finish(const std::string& file, unsigned record_bytes) const;

  static constexpr std::string_view kEntry = "shader";

 private:
  struct Arithmetic {
    std::string_view name;
    std::vector<Value> operands;
  };
  Value arithmetic(std::string_view name, const std::vector<Value>& operands);
  bool is_finite(const Value& a) const;
  Value as_finite_as(const Value& result, const std::vector<Value>& operands);
  Value factor(const Value& a, const Value& other);

  bool zero_wins_;
  std::set<Value> finite_;
  std::string body_;
  unsigned registers_ = 0;
  std::map<Value, Arithmetic> results_;  // so that a clamp can join the instruction before it
};

// "{a, b}"
Value braced(std::span<const Value> values);

}  // namespace warpglass::shader
