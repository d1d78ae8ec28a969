// Changes to clang's code for a CUDA file that make it mean what nvcc's does.
#pragma once

#include <string>
#include <vector>

namespace warpglass::cli {

// The user's options for clang, changed so that its IR loses nothing that rewritten_ir() needs.
std::vector<std::string> options_for_rewriting(std::vector<std::string> options);

// Takes LLVM IR as clang first writes it, before any optimisation.
std::string rewritten_ir(const std::string& clangs_ir);

// The same for the host's side of a CUDA file.
std::string rewritten_host_ir(const std::string& ir);

// Takes the PTX that clang makes of that IR. `flushes` is for --ftz.
std::string rewritten_ptx(std::string ptx, bool flushes);

}  // namespace warpglass::cli
