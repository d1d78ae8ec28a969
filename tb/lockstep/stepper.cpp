#include "tb/lockstep/stepper.h"

#include <algorithm>

#include "tb/golden/atomics.h"

namespace warpglass::lockstep {

using isa::LaneMask;
using isa::Opcode;

void Stepper::step(const Step& step, const Retirement& record) {
  using Kind = simt::Decoded::Kind;
  simt::Warp& warp = *step.warp;
  const simt::Decoded& instruction = *step.instruction;
  follow_path(step, record);
  LaneMask lanes = record.active & warp.predicate(instruction.guard);
  step.expect_mask(lanes, record.lanes, "the guard lets other lanes through");
  if (takes_turn(instruction) != (record.turn != 0)) {
    step.fail(std::countr_zero(record.active),
              record.turn == 0 ? "its record has no turn" : "it must not take a turn");
  }

  warp.issue(warp.block().work);
  switch (instruction.kind) {
    case Kind::kArithmetic: compute(step, record); break;
    case Kind::kAccess: access_memory(step, record); break;
    case Kind::kTexture: sample(step, record); break;
    case Kind::kCollective:
      simt::execute_collective(warp, instruction, lanes, results_);
      warp.write(instruction, lanes, results_.d.data(), results_.p);
      break;
    case Kind::kSpecial:
      simt::execute_special(warp, instruction, record.active, follow_clock(step, record));
      break;
    case Kind::kFlow:
      if (instruction.opcode == Opcode::CALL) lanes = jumping_together(warp, instruction, lanes);
      steer(step, record.lanes);
      break;
  }
  check_results(step, record, lanes);
  step.shadow().may_switch_path = instruction.kind == Kind::kFlow;
  if (record.turn != 0) memory_.end_turn(step);
}

// After a control instruction the SM may choose another path than the golden simulator has.
void Stepper::follow_path(const Step& step, const Retirement& record) {
  simt::Reconvergence& flow = step.warp->flow();
  if (flow.active() == 0) {
    step.fail(std::countr_zero(record.active) % isa::kWarpSize,
              flow.live() == 0 ? "the warp ran on after all its lanes had exited"
                               : "the warp ran on before its barrier was complete",
              0, record.active);
  }
  if (flow.pc() == record.pc && flow.active() == record.active) return;
  if (step.shadow().may_switch_path && flow.switch_to(record.pc, record.active)) return;
  if (flow.pc() != record.pc) {
    step.fail(std::countr_zero(flow.active()),
              fmt::format("the PC is wrong; the golden simulator is at {}",
                          step.warp->grid().program.place(step.warp->next())),
              flow.pc(), record.pc);
  }
  step.expect_mask(flow.active(), record.active, "the active mask is wrong");
}

// The golden simulator has come past the point at which it would fault.
void Stepper::expect_no_fault(const Step& step, const Retirement& record) {
  if (!record.fault) return;
  step.fail(std::countr_zero(record.lanes) % isa::kWarpSize,
            fmt::format("it faults, and the golden simulator does not\n  the SM says that {}",
                        record.fault->what));
}

void Stepper::check_results(const Step& step, const Retirement& record, LaneMask lanes) {
  expect_no_fault(step, record);
  const auto [d, words] = step.instruction->footprint.write;
  for (unsigned word = 0; record.written && word < record.written->size(); ++word) {
    step.expect_mask(word < words ? lanes : 0, (*record.written)[word],
                     "it wrote a register in other lanes");
  }
  if (lanes == 0) return;
  const unsigned first = std::countr_zero(lanes), predicate = step.instruction->predicate_out;
  if (record.words != words)
    step.fail(first, "it wrote too few or too many registers", words, record.words);
  if (words != 0 && record.d != d) step.fail(first, "it wrote another register", d, record.d);
  if (record.predicate != predicate) {
    step.fail(first, "it wrote another predicate", predicate, record.predicate);
  }
  for (unsigned word = 0; word < words; ++word) {
    const unsigned index = d + word;
    step.expect(step.warp->registers()[index], record.values[word], lanes, [index](unsigned) {
      return fmt::format("R{} differs from the golden simulator's", index);
    });
  }
  if (predicate == isa::kTruePredicate) return;
  step.expect_mask(step.warp->predicates()[predicate] & lanes, record.predicate_values & lanes,
                   "its predicate differs from the golden simulator's");
}

void Stepper::compute(const Step& step, const Retirement& record) {
  const simt::Decoded& instruction = *step.instruction;
  step.warp->read(instruction, operands_);
  if ((approximate_units_ >> isa::mode(instruction.unit) & 1) == 0) {
    datapaths_.evaluate(instruction, record.lanes, operands_, results_);
  } else {
    std::copy_n(record.values.begin(), results_.d.size(), results_.d.begin());
    results_.p = record.predicate_values;
    // What goes to RZ is not in the record.
    if (errors_ != nullptr && record.written && record.words == instruction.widths.d) {
      errors_->add(datapaths_, instruction, record.lanes, operands_, results_);
    }
  }
  step.warp->write(instruction, record.lanes, results_.d.data(), results_.p);
}

void Stepper::access_memory(const Step& step, const Retirement& record) {
  const simt::Decoded& instruction = *step.instruction;
  form_addresses(step, record);
  const bool writes = simt::writes_memory(instruction);
  if (writes) check_stored(step, record);
  if (writes && access_.global != 0) memory_.write(step, access_, record.values);

  for (const unsigned lane : isa::each_bit(access_.shared)) {
    std::uint8_t* const bytes = step.block->golden.shared() + access_.address[lane];
    if (writes) {
      changes_ += golden::write_lane(access_, lane, isa::Space::kShared, bytes) ? 1 : 0;
    } else {
      access_.load_lane(lane, bytes);
    }
  }
  for (const unsigned lane : isa::each_bit(access_.local)) access_local(step, lane, record.values);

  // Other SMs may race for device memory, so the SM's answer is taken now, and judged later.
  const LaneMask racing = access_.global | access_.constant;
  const unsigned words = instruction.footprint.write.count;
  for (unsigned word = 0; word < words; ++word) {
    for (const unsigned lane : isa::each_bit(racing)) {
      access_.data[word][lane] = record.values[word][lane];
    }
  }
  if (!writes && racing != 0 && words != 0) memory_.load(step, access_);
  step.warp->write(instruction, record.lanes, access_.data.data(), 0);
}

void Stepper::form_addresses(const Step& step, const Retirement& record) {
  try {
    simt::prepare_access(*step.warp, *step.instruction, record.lanes, allocations_, access_);
  } catch (const simt::Fault&) {
    if (!memory_.has_freed_since(step) || record.global != record.lanes) throw;
    access_.global = record.global;
    access_.address = record.addresses;
  }
  expect_no_fault(step, record);
  if (record.lanes == 0) return;
  step.expect_mask(access_.global, record.global, "other lanes went to global memory");
  step.expect_mask(access_.constant, record.constant, "other lanes went to constant memory");
  step.expect_mask(access_.shared, record.shared, "other lanes went to shared memory");
  step.expect_mask(access_.local, record.local, "other lanes went to local memory");
  step.expect(access_.address, record.addresses,
              access_.global | access_.constant | access_.shared | access_.local,
              [](unsigned) { return "the address, from the start of its space, is wrong"; });
}

void Stepper::check_stored(const Step& step, const Retirement& record) const {
  const unsigned bytes = isa::bytes_of(step.instruction->mods.type);
  const std::uint32_t used = isa::first_lanes(8 * std::min(bytes, 4U));
  for (const unsigned source : {1, 2}) {
    for (unsigned word = 0; word < step.instruction->widths.sources[source]; ++word) {
      const unsigned row = 2 * (source - 1) + word;
      for (const unsigned lane : isa::each_bit(record.lanes)) {
        const std::uint32_t expected = access_.data[row][lane] & used,
                            actual = record.stored[row][lane] & used;
        if (expected != actual) step.fail(lane, "the data to store is wrong", expected, actual);
      }
    }
  }
}

// A byte that the thread has not written holds whatever the SM has `loaded` from it.
void Stepper::access_local(const Step& step, unsigned lane, const std::array<isa::Row, 4>& loaded) {
  const bool is_load = access_.operation.opcode == Opcode::LD;
  const bool has_value = step.instruction->footprint.write.count != 0;
  std::array<std::uint8_t, 16> bytes{};
  if (!is_load) access_.store_lane(lane, bytes.data());
  for (unsigned i = 0; i < isa::bytes_of(access_.operation.mods.type); ++i) {
    ShadowWarp::LocalByte& byte = step.shadow().local_byte(lane, access_.address[lane] + i);
    if (!is_load && (!byte.is_known || byte.value != bytes[i])) {
      byte = {bytes[i], true};
      ++changes_;
    }
    if (!byte.is_known && has_value) byte = {std::uint8_t(loaded[i / 4][lane] >> i % 4 * 8), true};
    bytes[i] = byte.value;
  }
  if (is_load) access_.load_lane(lane, bytes.data());
}

void Stepper::sample(const Step& step, const Retirement& record) {
  simt::TextureAccess access;
  access.result = record.values;
  try {
    access.prepare(*step.warp, *step.instruction, record.lanes, allocations_);
    memory_.sample(step, access);
  } catch (const simt::Fault&) {
    if (!memory_.has_freed_since(step)) throw;
  }
  step.warp->write(*step.instruction, record.lanes, record.values.data(), 0);
}

// A clock may be read at any time between issue and retirement.
simt::Time Stepper::follow_clock(const Step& step, const Retirement& record) const {
  const auto which = isa::SpecialRegister{step.instruction->immediate};
  const bool reads_clock =
      step.instruction->opcode == Opcode::S2R && record.lanes != 0 &&
      (which == isa::SpecialRegister::kClock || which == isa::SpecialRegister::kNanoseconds);
  for (simt::Time time = {record.issued, mhz_}; reads_clock && time.cycles <= record.retired;
       ++time.cycles) {
    const std::uint32_t read = record.values[0][std::countr_zero(record.lanes)];
    if (std::uint32_t(time.read(which)) == read) return time;
  }
  return {record.issued, mhz_};
}

void Stepper::steer(const Step& step, LaneMask lanes) {
  simt::Warp& warp = *step.warp;
  ShadowWarp& shadow = step.shadow();
  const simt::Decoded& instruction = *step.instruction;
  simt::execute_flow(warp, instruction);
  while (warp.flow().transfer()) {
    simt::prepare_token_access(warp, instruction, access_);
    for (const unsigned lane : isa::each_bit(access_.local)) access_local(step, lane, {});
    simt::finish_token_access(warp, instruction, access_);
  }

  if (lanes == 0) return;
  if (instruction.opcode == Opcode::MEMBAR &&
      instruction.mods.mode_as<isa::FenceMode>() != isa::FenceMode::kBlock) {
    memory_.fence(step);
  } else if (instruction.opcode == Opcode::BAR) {
    step.block->acquired = std::max(step.block->acquired, shadow.acquired);
  } else if (instruction.opcode == Opcode::SYS) {
    // The host has put its answer at the start of each mailbox.
    for (const unsigned lane : isa::each_bit(lanes)) {
      for (unsigned i = 0; i < sizeof(std::uint64_t); ++i) shadow.local_byte(lane, i) = {};
    }
  }
}

}  // namespace warpglass::lockstep
