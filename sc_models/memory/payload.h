// Generic payloads as this memory system uses them: each names bytes of one line.
#pragma once

#include <cstdint>
#include <tlm>

#include "sc_models/memory/atomic_batch.h"
#include "sc_models/memory/line.h"
#include "sc_models/memory/link.h"
#include "sc_models/memory/queues.h"

namespace warpglass::memory {

using Payload = tlm::tlm_generic_payload;

// What a request carries between an SM and the L2, beyond a read or a write. Towards the DRAM,
// which may ignore it, only `kernel` is set.
struct L2Extension : tlm::tlm_extension<L2Extension> {
  // With TLM_IGNORE_COMMAND: the atomics to apply, which also take the old values back.
  AtomicBatch* atomics = nullptr;
  bool is_read_only = false;            // code or constants
  unsigned sm = 0, response_flits = 0;  // the crossbar's note of the way back
  std::uint64_t address = 0;  // in device memory, before the crossbar made it the slice's own
  std::uint64_t kernel = kNoKernel;
  WriteTag tag;
  // Time spent in pipelines that hold up no other request. The sender adds it to the response's.
  std::uint64_t late = 0;

  // Adds one if need be. It stays on a pooled payload, which frees it in the end.
  static L2Extension& of(Payload& payload) {
    auto* extension = payload.get_extension<L2Extension>();
    if (extension == nullptr) payload.set_extension(extension = new L2Extension);
    return *extension;
  }

  tlm_extension_base* clone() const override { return new L2Extension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const L2Extension&>(other);
  }
};

// Null unless the payload is an atomic.
inline AtomicBatch* atomics_of(Payload& payload) {
  return payload.is_read() || payload.is_write() ? nullptr : L2Extension::of(payload).atomics;
}

// The bytes of its line that a payload names, byte enables included.
ByteMask bytes_of(const Payload& payload);

// Copy those bytes between the payload and a whole line.
void read_from_line(const Payload& payload, ByteMask bytes, const std::uint8_t* line);
void write_to_line(const Payload& payload, ByteMask bytes, std::uint8_t* line);

class LinePayload : public Payload {
 public:
  // `data` is the whole line. Byte enables are used only if `bytes` has gaps.
  void prepare(tlm::tlm_command command, std::uint64_t line, ByteMask bytes, LineData& data);

 private:
  LineData enables_;
};

// A payload returns here when its last holder releases it.
template <typename Derived>
class PayloadPool : tlm::tlm_mm_interface {
 public:
  Derived& take() {
    Derived& payload = pool_.take();
    payload.set_mm(this);
    return payload;
  }

 private:
  void free(Payload* payload) override {
    payload->reset();  // frees the extensions that others have left to the memory manager
    pool_.give_back(static_cast<Derived&>(*payload));
  }

  Pool<Derived> pool_;
};

}  // namespace warpglass::memory
