// Compiles PTX text and runs it on the functional engine.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sc_models/chip/device.h"
#include "sw/ptx/module.h"

namespace warpglass::testing {

using Data = std::vector<std::uint64_t>;
using Case = std::array<std::uint64_t, 4>;

// A module whose kernel `k` runs `body`. There `id` is the thread's number in the grid, `data` is
// the generic address of the data, and `mine` is that of the thread's `words` 64-bit words in it.
// %p, %h, %r and %d are 100 registers each of 1, 16, 32 and 64 bits.
std::string kernel_text(const std::string& body, unsigned words = 1,
                        const std::string& before = "");

class Gpu : public simt::Host {
 public:
  explicit Gpu(const std::string& preset = "gv100", const std::vector<std::string>& settings = {});

  // Runs kernel `k` on `threads` threads, and returns what has become of `data`.
  Data run(const std::string& text, unsigned threads, Data data);

  // Runs `statements` on each case. They find its operands in a, b, c and e and leave the result in
  // d; each of those names ends with its width, as in a32.
  Data evaluate(const std::string& statements, const std::vector<Case>& cases);

  std::uint64_t serve(const simt::HostCall& call) override;
  void warn(const std::string& message) override;

  isa::Target target;
  isa::Kernel kernel;  // the last that was run
  std::vector<simt::HostCall> calls;

 private:
  std::unique_ptr<chip::Device> device_;
};

}  // namespace warpglass::testing
