// From a file of assembly to launches, with their data in some device's memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/sass/assembler.h"
#include "base/simt/launch.h"

namespace warpglass::sass {

// Of several, such as `disasm` prints, only those with a .grid or a .block. Throws InputError.
std::vector<Listing> kernels_to_run(std::string_view text, const std::string& file,
                                    const isa::Target& target);

struct Loaded {
  struct Buffer {
    const Variable* variable;
    isa::Address address;
  };
  simt::Launch launch;
  std::vector<Buffer> buffers;
};

using Allocate = std::function<isa::Address(const Variable& buffer)>;
using Write = std::function<void(isa::Address address, std::span<const std::uint8_t> bytes)>;

// What no fill covers stays unwritten, so that a read of it is warned of.
Loaded load(const Listing& listing, const Allocate& allocate, const Write& write);

}  // namespace warpglass::sass
