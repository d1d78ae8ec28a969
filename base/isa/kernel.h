// A compiled kernel, and the addresses that its code may assume.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/isa/instruction.h"

namespace warpglass::isa {

using Address = std::uint64_t;

// Generic addresses. Each window starts on a multiple of 2^32, so an address in the shared, local,
// parameter or constant space is the low word of its generic address. Constants lie at the start of
// global memory.
inline constexpr Address kSharedWindow = 0x1f00'0000'0000;
inline constexpr Address kLocalWindow = 0x1f01'0000'0000;
inline constexpr Address kParamWindow = 0x1f02'0000'0000;
inline constexpr Address kGlobalWindow = 0x2000'0000'0000;

// The parameter bank: the launch's shape in 32-bit words, then the kernel's arguments.
inline constexpr std::uint32_t kBlockDimOffset = 0x00;  // x, y, z
inline constexpr std::uint32_t kGridDimOffset = 0x0c;   // x, y, z
inline constexpr std::uint32_t kDynamicSharedOffset = 0x18;
// The low word of the address of a cooperative launch's barrier, in kGlobalWindow; else 0.
inline constexpr std::uint32_t kGridBarrierOffset = 0x1c;
inline constexpr std::uint32_t kArgumentsOffset = 0x20;

// In a kernel that asks the host for a service, each thread's local memory starts with its mailbox:
// four 64-bit arguments, the first of which the host replaces by its answer.
inline constexpr std::uint32_t kMailboxBytes = 32;

struct Kernel {
  struct Argument {
    std::uint32_t offset;  // from kArgumentsOffset
    std::uint32_t bytes;
  };
  struct Constant {
    std::uint32_t bits;
    bool is_address;  // then the word is what the constant space holds there at the launch
  };
  struct Line {
    std::uint32_t file = 0;  // index into `files`
    std::uint32_t line = 0;
    std::uint32_t ptx = 0;  // the line of `ptx` that it came from; 0 if none
    // For an access, the one of `shared_arrays` that it was meant for, from 1; 0 if that is
    // unclear.
    std::uint32_t shared_array : 31 = 0;
    std::uint32_t is_borrowed : 1 =
        0;  // the source's compiler gave it none, so it has the one before
  };
  struct SharedArray {
    std::string name;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    bool is_dynamic = false;  // it ends where the block's shared memory does
  };

  std::string name;  // demangled
  std::vector<Word> code;
  std::vector<Line> lines;  // one an instruction: in the user's source, or else in the PTX
  std::vector<std::string> files;
  std::vector<std::string> messages;  // what each TRAP says
  std::vector<Argument> arguments;
  std::vector<Constant> constants;  // words of the parameter bank, from constants_offset
  std::uint32_t constants_offset = 0;
  unsigned registers = 0;     // a thread
  unsigned shared_bytes = 0;  // static; dynamic shared memory starts here
  unsigned local_bytes = 0;   // a thread, spills and the call stack included
  unsigned stack_bytes = 0;   // of local_bytes; 0 if every call was inlined
  unsigned stack_tokens = 0;  // the most that a warp pushes, recursion apart
  unsigned max_threads = 0;   // a block, from __launch_bounds__; 0 for no limit

  std::vector<SharedArray> shared_arrays;
  std::shared_ptr<const std::string> ptx;  // the text of its module, if it has one

  // "FILE:LINE"
  std::string place(std::uint32_t pc) const {
    return files[lines[pc].file] + ":" + std::to_string(lines[pc].line);
  }
};

std::string disassemble(const Kernel& kernel);

}  // namespace warpglass::isa
