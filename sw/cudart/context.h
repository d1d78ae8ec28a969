// One device and all that the program has made on it. cudaDeviceReset ends it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "sw/cudart/loader.h"
#include "sw/cudart/memory.h"
#include "sw/cudart/streams.h"
#include "sw/cudart/textures.h"
#include "sw/mps/client.h"

namespace warpglass::cudart {

struct Event {
  bool timed = true;
  Streams::Ticket ticket = 0;
  // Null until the event is recorded. The command that sets it may outlive the event.
  std::shared_ptr<double> seconds;
  CapturePoint captured;  // if it was recorded in a capture
};

// What a captured cudaMallocAsync gave. It keeps its address as long as a graph can allocate it
// again, or the program has yet to free it.
struct GraphMemory {
  std::weak_ptr<void> lease;
  std::shared_ptr<void> while_allocated;
};

class Context : private simt::Host {
 public:
  Context(const chip::Options& options, const Registry& registry)
      : device(mps::open_device(options, *this)),
        memory(*device),
        streams(*device, memory.mirrors, [this] { flush_output(); }),
        loader(registry, memory, device->properties().target) {}

  // Writes what kernels have printed to the program's standard output.
  void flush_output();

  const std::unique_ptr<chip::Device> device;
  Memory memory;
  std::map<isa::Address, GraphMemory> graph_memory;
  Streams streams;
  Loader loader;
  Textures textures;
  std::map<cudaEvent_t, Event> events;
  std::map<const void*, Graph> graphs;  // executable ones too
  std::set<cudaMemPool_t> pools;
  std::uintptr_t handles_created = 0;
  std::map<StreamId, isa::Address> grid_barriers;                   // of cooperative launches
  std::array<std::size_t, 3> limits = {1 << 10, 1 << 20, 8 << 20};  // by cudaLimit
  simt::CachePreference cache_preference = simt::CachePreference::kNone;

 private:
  std::uint64_t serve(const simt::HostCall& call) override;
  void warn(const std::string& message) override { tell_user("warning: " + message); }
  void touch(isa::Address page, bool writes) override { memory.mirrors.touch(page, writes); }
  void note_store(isa::Address address, unsigned bytes) override {
    memory.mirrors.note_store(address, bytes);
  }
  bool pauses(const simt::Fault* deadlock) override { return streams.pauses.wanted(deadlock); }
  void poll() override;

  simt::HostCall with_mirrors(const simt::HostCall& call);
  void report_assertion(const simt::HostCall& call);
  isa::Address heap_allocate(std::uint64_t bytes);
  void heap_free(isa::Address start);

  std::string output_;
  std::map<isa::Address, std::uint64_t> heap_;  // the size of each block from a kernel's malloc
  std::uint64_t heap_bytes_ = 0;
};

}  // namespace warpglass::cudart
