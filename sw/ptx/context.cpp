#include "sw/ptx/context.h"

#include <bit>

namespace warpglass::ptx {
namespace {

using syntax::Operand;
using syntax::Symbol;

// The place of `name` in a list with spaces between the names.
std::optional<unsigned> place_in(std::string_view names, std::string_view name) {
  for (unsigned place = 0;; ++place) {
    const std::size_t space = names.find(' ');
    if (names.substr(0, space) == name) return place;
    if (space == std::string_view::npos) return std::nullopt;
    names.remove_prefix(space + 1);
  }
}

}  // namespace

isa::Type machine_type(Type type) {
  require(type.kind != Type::kPredicate);
  if (type.kind == Type::kHalfPair) return isa::Type::kF16x2;
  if (type.bits == 128) return isa::Type::kB128;
  const unsigned size = std::countr_zero(type.bits / 8);
  if (type.is_float()) return static_cast<isa::Type>(isa::mode(isa::Type::kF16) + size - 1);
  return static_cast<isa::Type>(2 * size + type.is_signed());
}

Context::Context(Frame& frame, const syntax::Statement& statement)
    : frame_(frame), statement_(statement), modifiers_(statement.modifiers) {}

void Context::finish() const {
  require(modifiers_.empty() && operands_used_ == operands() &&
          (second_result_used_ || !statement_.second_result));
}

bool Context::take(std::string_view modifier) { return take_any(modifier).has_value(); }

std::optional<unsigned> Context::take_any(std::string_view names) {
  for (auto each = modifiers_.begin(); each != modifiers_.end(); ++each) {
    if (const auto place = place_in(names, *each)) {
      modifiers_.erase(each);
      return place;
    }
  }
  return std::nullopt;
}

unsigned Context::take_one(std::string_view names) {
  const auto place = take_any(names);
  require(place.has_value());
  return *place;
}

void Context::take_prefixed(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view each) { return each.starts_with(prefix); });
}

Type Context::take_type() {
  for (auto each = modifiers_.begin(); each != modifiers_.end(); ++each) {
    if (const auto type = syntax::type_named(*each)) {
      modifiers_.erase(each);
      return *type;
    }
  }
  throw Unsupported();
}

Type Context::take_integer_type(unsigned least_bits) {
  const Type type = take_type();
  require(type.kind <= Type::kSigned && type.bits >= least_bits && type.bits <= 64);
  return type;
}

bool Context::imitates_unfused_chip() const {
  return !target().fused_fp32 && !frame_.is_library_math();
}

bool Context::take_ftz(Type type) {
  if (!type.is_float() || type == kF64) return false;
  return take("ftz") || (type == kF32 && imitates_unfused_chip());
}

const Operand& Context::operand(unsigned index) {
  require(index < operands());
  operands_used_ = std::max<std::size_t>(operands_used_, index + 1);
  return statement_.operands[index];
}

std::span<const Operand> Context::elements(unsigned index, unsigned count) {
  const Operand& whole = operand(index);
  const auto parts = whole.kind == Operand::kVector ? whole.parts : std::span(&whole, 1);
  require(parts.size() == count);
  return parts;
}

const Symbol* Context::symbol(const Operand& operand) const {
  return operand.symbol == syntax::kNone ? nullptr : &frame_.symbol(operand.symbol);
}

Value Context::special_register(std::string_view name) {
  using Special = isa::SpecialRegister;
  constexpr std::string_view kSpecials =
      "%tid.x %tid.y %tid.z %ctaid.x %ctaid.y %ctaid.z %laneid %warpid %nwarpid %smid %nsmid "
      "%gridid %lanemask_eq %lanemask_lt %lanemask_le %lanemask_gt %lanemask_ge - %clock "
      "%globaltimer_lo";
  constexpr std::string_view kParams =
      "%ntid.x %ntid.y %ntid.z %nctaid.x %nctaid.y %nctaid.z %dynamic_smem_size";
  if (const auto place = place_in(kSpecials, name)) return builder().special(Special{*place});
  if (const auto place = place_in(kParams, name)) return param(isa::kBlockDimOffset + 4 * *place);
  if (name == "%total_smem_size") {
    return builder().add(param(isa::kDynamicSharedOffset), frame_.linkage().shared_bytes());
  }
  if (name.ends_with("id.w")) return 0;
  if (name.starts_with("%pm")) return 0;  // performance counters, whose values PTX leaves open
  if (name == "%clock64") return builder().special(Special::kClock, 2);
  if (name == "%clock_hi") return builder().special(Special::kClock, 2)[1];
  if (name == "%globaltimer") return builder().special(Special::kNanoseconds, 2);
  if (name == "%globaltimer_hi") return builder().special(Special::kNanoseconds, 2)[1];
  // nvcc's grid groups find their barrier's address in these two, high word first.
  if (name == "%envreg2") return param(isa::kGridBarrierOffset);
  if (name == "%envreg1") {
    return builder().select(builder().compare(Compare::kNe, param(isa::kGridBarrierOffset), 0),
                            immediate(isa::kGlobalWindow >> 32), 0);
  }
  if (name.starts_with("%envreg")) return 0;
  throw Unsupported(std::string(name) + " is not declared");
}

Value Context::read(const Operand& operand, Type type) {
  require(operand.selector.empty() && !operand.minus);
  const Symbol* named = symbol(operand);
  const bool is_register = named != nullptr && named->kind == Symbol::kRegister;
  if (operand.kind > Operand::kFloat64) {
    require(operand.kind != Operand::kAddress && operand.parts.size() == 1);
    return read(operand.parts[0], type);
  }
  if (operand.kind != Operand::kName) {
    if (type == kPred) return immediate(operand.value != 0);
    return Value(operand.bits_as(type)).resized(type.words());
  }
  std::optional<Value> value;
  if (named == nullptr) {
    value = special_register(operand.name);
  } else {
    value =
        is_register ? builder().read(frame_.variable(operand)) : frame_.address_of(operand.symbol);
  }
  if (!value) throw Unsupported(std::string(operand.name) + " has no address");
  require((type == kPred) == (is_register && named->type == kPred));
  if (type == kPred) return operand.negated ? !(*value)[0] : (*value)[0];
  require(!operand.negated);
  if (const unsigned array = frame_.linkage().shared_array(operand.symbol)) {
    Instruction& move = builder().emit(Opcode::MOV, Modifiers{}, (*value)[0]);
    move.line.shared_array = array;
    (*value)[0] = move.d[0];
  }
  if (operand.value != 0) value = builder().add(value->resized(2), operand.value);
  return value->resized(type.words());
}

Value Context::extended(unsigned index, Type type) {
  return builder().extend(source(index, type), type.bits, type.is_signed(), type.words());
}

void Context::write(const Operand& operand, const Value& value, Type type) {
  require(operand.selector.empty() && !operand.minus);
  if (operand.name == "_") return;
  if (operand.kind == Operand::kVector && operand.parts.size() == 1) {
    return write(operand.parts[0], value, type);
  }
  const Symbol* named = symbol(operand);
  if (named == nullptr && operand.kind == Operand::kName) {
    throw Unsupported(std::string(operand.name) + " is not declared");
  }
  require(named != nullptr && named->kind == Symbol::kRegister &&
          (type == kPred) == (named->type == kPred));
  const Value variable = frame_.variable(operand);
  Value words = value.resized(type.words());
  if (variable.size > words.size)
    words = builder().extend(words, 32 * words.size, type.is_signed(), 2);
  builder().write(variable, words);
}

Value Context::pack(std::span<const Operand> parts, Type type) {
  Value packed;
  for (unsigned i = 0; i < parts.size(); ++i) {
    const Value part = read(parts[i], type);
    const unsigned position = i * type.bits % 32;
    if (position == 0) {
      packed.append(part);
    } else {
      packed[packed.size - 1] = builder().insert(part[0], position, type.bits, packed.top())[0];
    }
  }
  return packed;
}

void Context::unpack(const Value& value, std::span<const Operand> parts, Type type, bool extend) {
  for (unsigned i = 0; i < parts.size(); ++i) {
    Value part = value.slice(i * type.bits / 32, type.words());
    const unsigned position = i * type.bits % 32;
    if (type.bits < 32 && (extend || position != 0)) {
      part = builder().extract(part[0], position, type.bits, type.is_signed());
    }
    write(parts[i], part, type);
  }
}

void Context::second_result(Word predicate) {
  second_result_used_ = true;
  if (statement_.second_result) write(*statement_.second_result, predicate, kPred);
}

}  // namespace warpglass::ptx
