// The scoreboard of the load/store unit's bench. It is told what passes at each port, and holds
// that to the golden model's outcomes. It throws RtlError.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "tb/benches/sm/lsu_model.h"

namespace warpglass::benches::lsu {

// As lsu_events_t, lowest bit first.
enum Event { kReplay, kLocalAccess, kGlobalRequest, kGlobalAccess, kSharedPass, kSharedAccess };
inline constexpr unsigned kEvents = kSharedAccess + 1;

// An instruction that has not retired, and what has been seen of it.
struct InFlight {
  Instruction instruction;
  Outcome outcome;
  std::uint64_t serial = 0;
  std::uint64_t taken_at = 0;

  std::map<LineKey, LineUse> requested = {};
  unsigned requests = 0, unanswered = 0;
  std::array<LaneMask, 4> written = {};  // by register
  bool is_reported = false, has_called_host = false;
};

class Checker {
 public:
  Checker(Memory& golden, Memory& actual) : golden_(golden), actual_(actual) {}

  InFlight& expect(const Instruction& instruction, Outcome outcome);
  void expect(const Transfer& transfer);

  void on_access(const sm_pins::Access& access, const std::array<isa::Row, 2>& addresses,
                 const std::array<isa::Row, 4>& data);
  void on_request(const sm_pins::LineRequest& request);
  void on_answer(const sm_pins::LineRequest& request);
  void on_bank_pass(const sm_pins::BankRequest& request);
  void on_mailbox(const sm_pins::Mailbox& mailbox);
  void on_events(unsigned events);
  // Returns the instruction if it retires.
  std::optional<InFlight> on_result(const sm_pins::Result& result, const isa::Row& row);
  Transfer on_transfer_done(bool overflows, const Tokens& tokens);

  std::size_t in_flight() const { return in_flight_.size(); }
  bool has_transfer() const { return transfer_.has_value(); }
  bool is_quiet(unsigned warp) const;
  std::string describe_oldest() const;

 private:
  // Since the unit was last empty.
  struct Totals {
    std::array<std::uint64_t, kEvents> counted{}, least{}, most{};
    std::uint64_t bank_passes = 0, most_bank_passes = 0;
  };

  InFlight& find(unsigned warp, std::uint32_t order, const char* port);
  bool is_for_transfer(const sm_pins::LineRequest& request) const;
  void check_retirement(const InFlight& flight);
  void check_byte(std::uint64_t address, const std::string& writer);
  void check_events() const;

  Memory &golden_, &actual_;
  std::map<std::pair<unsigned, std::uint32_t>, InFlight> in_flight_;  // by warp and order
  std::unordered_map<std::uint64_t, unsigned> writers_;  // of each byte, among those in flight
  std::uint64_t serials_ = 0, last_requester_ = 0;
  Totals totals_;
  std::optional<Transfer> transfer_;
  bool is_transfer_answered_ = false;
};

}  // namespace warpglass::benches::lsu
