#include "tb/benches/sm/whole/whole_coverage.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "base/isa/table.h"

namespace warpglass::benches {
namespace {

using isa::Opcode;
using sm_pins::RtlSm;

enum Hazard { kReadAfterWrite, kWriteAfterWrite, kWriteAfterRead };
enum Place { kGlobal, kShared };
enum Residence { kAlone, kWithOthers, kOtherKernel, kFull, kPartWarp, kFirstL1Size };

constexpr std::pair<RtlSm::Counter, const char*> kEvents[] = {
    {RtlSm::kBankConflict, "register bank conflict"},
    {RtlSm::kTokenTransfer, "stack spill or fill"},
    {RtlSm::kIcacheMiss, "instruction miss"},
    {RtlSm::kParameterMiss, "parameter miss"},
    {RtlSm::kReplay, "replay"},
    {RtlSm::kHit, "L1 hit"},
    {RtlSm::kMiss, "L1 miss"},
    {RtlSm::kMergedMiss, "merged miss"},
    {RtlSm::kEviction, "eviction"},
    {RtlSm::kWriteBack, "write-back"},
    {RtlSm::kStall, "L1 stall"}};

// All that the SM has, but for the one that faults.
std::vector<Opcode> opcodes_of(const sm_pins::Shape& shape) {
  std::vector<Opcode> opcodes;
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    if (can_execute(row.opcode, shape) && row.opcode != Opcode::TRAP) opcodes.push_back(row.opcode);
  }
  return opcodes;
}

std::vector<std::string> names_of(const auto& things, const auto& name_of) {
  std::vector<std::string> names;
  for (const auto& thing : things) names.emplace_back(name_of(thing));
  return names;
}

bool overlap(isa::Footprint::Range x, isa::Footprint::Range y) {
  return x.count != 0 && y.count != 0 && x.first < y.first + y.count && y.first < x.first + x.count;
}

bool reads(const isa::Footprint& reader, isa::Footprint::Range range) {
  return std::ranges::any_of(reader.reads, [&](auto read) { return overlap(read, range); });
}

// The words, or the lines, in which these lanes' addresses lie.
std::vector<std::uint64_t> distinct(const lockstep::Retirement& record, isa::LaneMask lanes,
                                    unsigned unit_bytes) {
  std::vector<std::uint64_t> units;
  for (const unsigned lane : isa::each_bit(lanes)) {
    units.push_back(record.addresses[lane] / unit_bytes);
  }
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

unsigned most_words_in_a_bank(const lockstep::Retirement& record) {
  std::array<unsigned, isa::kWarpSize> words{};
  for (const std::uint64_t word : distinct(record, record.shared, 4)) ++words[word % words.size()];
  return std::ranges::max(words);
}

}  // namespace

WholeCoverage::WholeCoverage(const sm_pins::Shape& shape, Coverage& coverage)
    : shape_(shape),
      opcodes_(coverage.add(
          "opcode", names_of(opcodes_of(shape), [](Opcode code) { return isa::info(code).name; }),
          {"all lanes", "some"})),
      hazards_(coverage.add("after the last instruction",
                            {"read after write", "write after write", "write after read"},
                            {"register", "predicate"})),
      branches_(coverage.add("a taken branch", {"keeps the lanes together", "divides them"},
                             {"of a whole warp", "of part of one"})),
      accesses_(
          coverage.add("access", {"load", "store", "atomic", "generic"}, {"global", "shared"})),
      widths_(coverage.add("bytes a lane", {"1", "2", "4", "8", "16"},
                           {"global", "shared", "local", "constant", "parameter", "several"})),
      spread_(coverage.add("spread of an access", {"1", "2 to 4", "5 to 16", "more"},
                           {"lines", "words in a bank"})),
      blocks_(coverage.add(
          "a block starts",
          {"alone", "beside others", "beside another kernel", "and fills the SM",
           "with part of a warp", "with a large L1", "with a small L1", "with a tiny L1"})),
      events_(coverage.add("counted by the SM",
                           names_of(kEvents, [](const auto& event) { return event.second; }))),
      surroundings_(coverage.add("timing", {"a request is held back", "replies are out of order",
                                            "the SM idles while it waits", "textures are full",
                                            "an instruction overtakes another"})) {
  for (std::uint8_t row = 0; const Opcode opcode : opcodes_of(shape)) {
    opcode_rows_[isa::mode(opcode)] = ++row;
  }
}

void WholeCoverage::sample_start(const simt::Warp& warp, const RtlSm& sm, L1Size l1_size) {
  last_taken_[warp.seat().slot] = nullptr;
  if (warp.index() + 1 != warp.grid().warps_per_block()) return;
  const std::vector<simt::Block*>& blocks = sm.retirement().blocks();
  unsigned warps = 0;
  bool has_other_kernel = false;
  for (const simt::Block* block : blocks) {
    warps += block->grid().warps_per_block();
    has_other_kernel |= &block->grid() != &warp.grid();
  }
  blocks_.hit(blocks.size() == 1 ? kAlone : kWithOthers);
  blocks_.hit_if(has_other_kernel, kOtherKernel);
  blocks_.hit_if(blocks.size() == shape_.blocks || warps == shape_.warps, kFull);
  blocks_.hit_if(warp.grid().threads.count() % isa::kWarpSize != 0, kPartWarp);
  blocks_.hit(kFirstL1Size + isa::mode(l1_size));
}

void WholeCoverage::sample_retirement(const sm_pins::Flight& flight, const RtlSm& sm) {
  const lockstep::Retirement& record = flight.record;
  surroundings_.hit_if(sm.retirement().in_flight(record.warp).begin()->first < record.order,
                       Surroundings::kOvertaking);
  if (record.lanes == 0) return;
  if (const unsigned row = opcode_rows_[isa::mode(flight.instruction->opcode)]; row != 0) {
    opcodes_.hit(row - 1, record.lanes != isa::kAllLanes);
  }
  if (flight.instruction->opcode == Opcode::BRA) {
    branches_.hit(record.lanes != record.active, record.active != isa::kAllLanes);
  }
  if (flight.instruction->kind == simt::Decoded::Kind::kAccess) sample_access(flight);
}

void WholeCoverage::sample_take(const sm_pins::Flight& flight) {
  const simt::Decoded* before = std::exchange(last_taken_[flight.record.warp], flight.instruction);
  if (before == nullptr) return;
  const isa::Footprint &now = flight.instruction->footprint, &last = before->footprint;
  hazards_.hit_if(reads(now, last.write), kReadAfterWrite, 0);
  hazards_.hit_if(overlap(now.write, last.write), kWriteAfterWrite, 0);
  hazards_.hit_if(reads(last, now.write), kWriteAfterRead, 0);
  hazards_.hit_if((now.predicates_read & last.predicates_written) != 0, kReadAfterWrite, 1);
  hazards_.hit_if((now.predicates_written & last.predicates_written) != 0, kWriteAfterWrite, 1);
  hazards_.hit_if((now.predicates_written & last.predicates_read) != 0, kWriteAfterRead, 1);
}

void WholeCoverage::sample_access(const sm_pins::Flight& flight) {
  const lockstep::Retirement& record = flight.record;
  const simt::Decoded& instruction = *flight.instruction;
  const isa::LaneMask parameter =
      record.lanes & ~(record.global | record.shared | record.local | record.constant);
  const std::array spaces = {record.global, record.shared, record.local, record.constant,
                             parameter};
  widths_.hit(std::countr_zero(isa::bytes_of(instruction.mods.type)),
              std::ranges::find(spaces, record.lanes) - spaces.begin());

  const unsigned kind = simt::is_atomic(instruction) ? 2 : simt::writes_memory(instruction) ? 1 : 0;
  for (const Place place : {kGlobal, kShared}) {
    if (spaces[place] == 0) continue;
    accesses_.hit(kind, place);
    accesses_.hit_if(instruction.mods.space == isa::Space::kGeneric, 3, place);
    const unsigned spread = place == kGlobal
                                ? distinct(record, record.global, sm_pins::kLineBytes).size()
                                : most_words_in_a_bank(record);
    spread_.hit(bucket(spread, {2, 5, 17}), place);
  }
}

void WholeCoverage::sample_counters(const RtlSm& sm) {
  for (std::size_t row = 0; const auto& [counter, name] : kEvents) {
    events_.hits[row++] += sm.count(counter);
  }
}

}  // namespace warpglass::benches
