#include "tb/benches/sm/residency_checker.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/support/errors.h"

namespace warpglass::benches {
namespace {

enum Bin { kAlone, kAllBlocks, kAllWarps, kPartWarp, kShader, kSharedGap, kNoShared, kEndsWaiting };

unsigned warps_of(const sm_pins::Launch& launch) {
  return (launch.threads + isa::kWarpSize - 1) / isa::kWarpSize;
}
unsigned rows_of(const sm_pins::Launch& launch) {
  return (launch.shared_bytes + sm_pins::kLineBytes - 1) / sm_pins::kLineBytes;
}

isa::Row any_row(Random& random) {
  isa::Row row;
  for (std::uint32_t& word : row) word = static_cast<std::uint32_t>(random.next());
  return row;
}

}  // namespace

ResidencyChecker::ResidencyChecker(const sm_pins::Shape& shape, Random& random, Coverage& coverage)
    : shape_(shape),
      random_(random),
      files_(shape.schedulers, Owners(shape.registers, kFree)),
      shared_(shape.array_rows, any_row(random)),
      bins_(coverage.add(
          "block", {"starts alone", "is the last that fits", "takes the last slot",
                    "has a partial warp", "has inputs and outputs", "fills a gap in shared memory",
                    "has no shared memory", "ends while another waits"})) {}

isa::Row ResidencyChecker::pass(const sm_pins::BankRequest& request, const isa::Row& data) {
  const unsigned rows = has_waiting() ? waiting_.front().launch.split.shared_rows : 0;
  isa::Row words;
  for (unsigned bank = 0; bank < isa::kWarpSize; ++bank) {
    const unsigned row = request.rows[bank], bytes = request.write[bank / 16] >> bank % 16 * 4 & 15;
    if (row >= shared_.size()) throw RtlError("it uses row {}, beyond the data array", row);
    if (bytes != 0 &&
        (row >= rows || (row < shared_owners_.size() && shared_owners_[row] != kFree))) {
      throw RtlError("it writes row {}, which is a resident block's or the L1's", row);
    }
    std::uint32_t mask = 0;
    for (const unsigned byte : isa::each_bit(bytes)) mask |= 0xffU << 8 * byte;
    words[bank] = shared_[row][bank] = (shared_[row][bank] & ~mask) | (data[bank] & mask);
  }
  return words;
}

void ResidencyChecker::start(const sm_pins::Start& start) {
  if (!has_waiting()) throw RtlError("warp {} starts, with no launch", start.warp);
  const sm_pins::Launch& launch = waiting_.front().launch;
  const auto require = [&](bool is_right, const char* field) {
    if (is_right) return;
    throw RtlError("start_o.{} is wrong for warp {} of a block of {} threads", field, next_.index,
                   launch.threads);
  };
  const unsigned threads = launch.threads - next_.index * isa::kWarpSize;
  require(start.launch == launch, "launch");
  require(start.index == next_.index, "index");
  require(start.last == (threads <= isa::kWarpSize), "last");
  require(start.lanes == ones(std::min(threads, isa::kWarpSize)), "lanes");
  require(start.warp < shape_.warps && (occupied() & bit(start.warp)) == 0, "warp");
  if (start.index == 0) {
    require(start.block < shape_.blocks && !resident_.contains(start.block), "block");
    require(start.alone == resident_.empty(), "alone");
    begin_block(start);
  }
  require(start.block == next_.block, "block");
  require(start.shared_base == next_.shared_base, "shared_base");

  claim(files_[start.warp % shape_.schedulers], start.register_base, launch.registers, start.block,
        "registers");
  resident_[start.block].slots |= bit(start.warp);
  running_ |= bit(start.warp);
  next_.index = start.last ? 0 : start.index + 1;
  bins_.hit_if(occupied() == ones(shape_.warps), kAllWarps);
  bins_.hit_if(threads < isa::kWarpSize, kPartWarp);
  if (start.last) waiting_.pop_front();
}

// Its shared memory must be ready. The block then writes all over it.
void ResidencyChecker::begin_block(const sm_pins::Start& start) {
  const Job& job = waiting_.front();
  const unsigned rows = rows_of(job.launch);
  next_ = start;
  shared_owners_.resize(job.launch.split.shared_rows, kFree);
  claim(shared_owners_, start.shared_base, rows, start.block, "rows of shared memory");
  for (unsigned row = 0; row < rows; ++row) {
    const bool is_input = row < job.inputs.size();
    isa::Row& held = shared_[start.shared_base + row];
    if (held != (is_input ? job.inputs[row] : isa::Row{})) {
      throw RtlError("block {} starts without {} in row {} of its shared memory", start.block,
                     is_input ? "its inputs" : "zeros", row);
    }
    held = any_row(random_);
  }

  const auto lies_above = [&](const auto& other) {
    return other.second.shared_base > start.shared_base;
  };
  bins_.hit_if(rows != 0 && std::ranges::any_of(resident_, lies_above), kSharedGap);
  resident_[start.block] = {0, start.shared_base, job.launch.exchange_rows};
  bins_.hit_if(start.alone, kAlone);
  bins_.hit_if(resident_.size() == shape_.blocks, kAllBlocks);
  bins_.hit_if(rows == 0, kNoShared);
}

void ResidencyChecker::claim(Owners& owners, unsigned base, unsigned count, unsigned block,
                             const char* what) {
  for (unsigned row = base; row < base + count; ++row) {
    if (row >= owners.size() || owners[row] != kFree) {
      throw RtlError("block {} is given {} {} to {}, but {} {}", block, what, base,
                     base + count - 1, row, row >= owners.size() ? "does not exist" : "is in use");
    }
    owners[row] = static_cast<int>(block);
  }
}

void ResidencyChecker::end(unsigned block) {
  const auto found = resident_.find(block);
  if (found == resident_.end()) throw RtlError("block {} ends, but is not resident", block);
  const auto [slots, base, exchange_rows] = found->second;
  if ((slots & running_) != 0 || (next_.index != 0 && next_.block == block)) {
    throw RtlError("block {} ends before all its warps are done", block);
  }
  if (!std::ranges::equal(outputs_, std::span(shared_).subspan(base, exchange_rows))) {
    throw RtlError("the {} rows of outputs before block {}'s end are not the first {} of its own",
                   outputs_.size(), block, exchange_rows);
  }
  outputs_.clear();
  for (Owners& file : files_) std::ranges::replace(file, static_cast<int>(block), kFree);
  std::ranges::replace(shared_owners_, static_cast<int>(block), kFree);
  bins_.hit_if(exchange_rows != 0, kShader);
  bins_.hit_if(has_waiting(), kEndsWaiting);
  resident_.erase(found);
}

bool ResidencyChecker::has_room() const {
  if (resident_.empty()) return true;
  const sm_pins::Launch& launch = waiting_.front().launch;
  const auto has_gap = [](const Owners& owners, unsigned count) {
    return count == 0 || !std::ranges::search_n(owners, count, kFree).empty();
  };
  const auto has_registers = [&](const Owners& file) {
    return has_gap(file, warps_of(launch) * launch.registers);
  };
  return resident_.size() < shape_.blocks &&
         std::popcount(occupied()) + warps_of(launch) <= shape_.warps &&
         has_gap(shared_owners_, rows_of(launch)) && std::ranges::all_of(files_, has_registers);
}

std::uint64_t ResidencyChecker::occupied() const {
  std::uint64_t slots = 0;
  for (const auto& [block, resident] : resident_) slots |= resident.slots;
  return slots;
}

}  // namespace warpglass::benches
