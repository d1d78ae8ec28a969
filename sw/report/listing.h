// The part of a kernel's source, PTX and machine code that a page has room for.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/support/lines.h"
#include "sw/report/profile.h"

namespace warpglass::report {

struct Listing {
  using Lines = std::vector<std::pair<std::uint32_t, std::string>>;  // by number

  std::vector<std::uint32_t> pcs;          // all, or else the costliest; in order
  std::map<std::uint32_t, Lines> sources;  // by the kernel's file; blank if it cannot be read
  Lines ptx;
};

class Lister {
 public:
  // Relative paths of sources start from `directory`.
  explicit Lister(std::filesystem::path directory) : sources_(std::move(directory)) {}

  // Takes about `bytes` of the page at most.
  Listing list(const KernelProfile& kernel, std::size_t bytes);

 private:
  Listing list_costliest(const KernelProfile& kernel, std::size_t count);

  SourceFiles sources_;
  std::map<const std::string*, std::vector<std::string_view>> modules_;  // the lines of each
};

}  // namespace warpglass::report
