// One slice of the L2: sectored, and the place where global atomics happen.
//
// A write fetches nothing; it marks its bytes valid. A request that lacks bytes waits on its line,
// and every later request for that line waits behind it, which keeps them in order. Nothing relies
// on the order in which DRAM serves: sectors that are being written back are not touched meanwhile.
#pragma once

#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "base/support/counters.h"
#include "sc_models/memory/address_map.h"
#include "sc_models/memory/l2_ledger.h"
#include "sc_models/memory/protocol.h"
#include "sc_models/memory/tag_array.h"
#include "sc_models/memory/write_policy.h"

namespace warpglass::memory {

class L2Slice : public sc_core::sc_module {
 public:
  tlm::tlm_target_socket<> socket{"socket"};

  // `dram` leads to its channel.
  L2Slice(const sc_core::sc_module_name& name, const Config& config, Initiator& dram,
          unsigned index, L2Ledger& ledger);

  // The handler of `dram`, for any slice's payload.
  static Time on_dram_response(Payload& payload, Time time);

  std::uint64_t changes() const { return changes_; }
  void report(trace::Counters& counters) const;

 private:
  struct Request {
    Payload* payload;
    ByteMask bytes;
    Request* next;  // that waits on the same line
  };
  struct Line {
    ByteMask valid;
    SectorMask dirty, filling;
    bool keep;             // if not, it leaves as soon as nothing waits on it
    bool write_through;    // it is written back as soon as nothing waits on it
    bool is_drawn;         // fixed-function hardware wrote it last
    std::uint64_t kernel;  // that used it last, and is charged for either
    Request *first, *last;
    LineData data;

    ByteMask dirty_bytes() const { return valid & ByteMask::of_sectors(dirty); }
  };
  // A fill or a write-back.
  struct Transfer : LinePayload {
    L2Slice* slice;
    TagArray::Slot slot;
    ByteMask bytes;
    LineData data;
  };
  struct WriteBack {
    std::uint64_t line;
    Transfer* transfer;
  };

  Time receive(Payload& payload, Time time);
  bool admit(Payload& payload);
  void note(const Request& request, const L2Extension& route, bool hit);
  SectorMask widened(SectorMask sectors, TagArray::Slot slot) const;
  bool is_writing_back(std::uint64_t line, SectorMask sectors) const;
  bool lacks(const Request& request, TagArray::Slot slot) const;
  void wait(const Request& request, TagArray::Slot slot);
  void serve(const Request& request, Line& line);
  void install(TagArray::Slot slot, std::uint64_t address);
  void write_back(TagArray::Slot slot, std::uint64_t kernel);
  void settle(TagArray::Slot slot);
  Transfer& prepare_transfer(tlm::tlm_command command, TagArray::Slot slot, ByteMask bytes,
                             std::uint64_t kernel);
  void run();
  void fill(const Transfer& transfer);

  void debug_read(std::uint64_t address, std::span<std::uint8_t> bytes);
  void debug_write(std::uint64_t address, std::span<std::uint8_t> bytes);
  TagArray::Slot make_room_untimed(unsigned set);

  Config::L2 config_;
  AddressMap map_;
  unsigned index_, position_;  // on the chip, and in its channel
  L2Ledger& ledger_;
  std::unique_ptr<L2Writes> write_policy_;
  Time period_;
  Initiator& dram_;
  Target port_;
  Alarm alarm_;

  TagArray tags_;
  std::unique_ptr<Line[]> lines_;  // untouched until a tag is inserted
  Time busy_until_ = 0;
  unsigned since_gap_ = 0;  // sectors
  Payload* stalled_ = nullptr;
  Pool<Request> waiting_;
  PayloadPool<Transfer> transfers_;
  std::vector<WriteBack> write_backs_;
  TimedQueue<Transfer*> returned_;

  std::uint64_t changes_ = 0;
  struct {
    std::uint64_t read_hits = 0, read_misses = 0, writes = 0, atomics = 0;
    std::uint64_t evictions = 0, write_backs = 0, stalls = 0;
  } counts_;
};

// The slices that share a DRAM channel.
class L2Partition : public sc_core::sc_module {
 public:
  tlm::tlm_initiator_socket<> to_dram{"to_dram"};

  L2Partition(const sc_core::sc_module_name& name, const Config& config, unsigned channel,
              L2Ledger& ledger);

  const std::vector<std::unique_ptr<L2Slice>>& slices() const { return slices_; }

 private:
  Initiator dram_;
  std::vector<std::unique_ptr<L2Slice>> slices_;
};

}  // namespace warpglass::memory
