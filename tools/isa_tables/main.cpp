// usage: write_isa_tables SOURCE_DIR [--check]
// Brings the RTL's packages and the manual into line with base/isa's table, or says which are not.
#include <fmt/core.h>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "tools/isa_tables/parts.h"

namespace warpglass::isa_tables {
namespace {

std::string with_parts(std::string text, const Parts& parts, const std::string& file) {
  for (const auto& [name, lines] : parts) {
    const std::size_t first = text.find('\n', text.find("BEGIN " + name));
    const std::size_t end = text.find("END " + name, first);
    if (end == text.npos) throw InputError("{0}: it needs a BEGIN {1} and an END {1}", file, name);
    text.replace(first + 1, text.rfind('\n', end) - first, lines);
  }
  return text;
}

int update(const std::filesystem::path& root, bool only_check) {
  int status = 0;
  for (const auto& [file, parts] : {std::pair("rtl/common/isa_pkg.sv", isa_package()),
                                    {"rtl/sm/decode_pkg.sv", decode_package()},
                                    {"docs/isa.md", manual()}}) {
    std::string old = read_text(root / file);
    std::erase(old, '\r');
    const std::string fresh = with_parts(old, parts, file);
    if (fresh == old) continue;
    if (only_check) {
      fmt::print("{} is stale: run `cmake --build build --target isa_tables`\n", file);
      status = 1;
    } else {
      write_file(root / file, fresh);
      fmt::print("wrote {}\n", file);
    }
  }
  return status;
}

}  // namespace
}  // namespace warpglass::isa_tables

int main(int argc, char** argv) try {
  const bool only_check = argc == 3 && std::string_view(argv[2]) == "--check";
  if (argc != 2 && !only_check) throw warpglass::InputError("usage: {} DIR [--check]", argv[0]);
  return warpglass::isa_tables::update(argv[1], only_check);
} catch (const warpglass::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return static_cast<int>(error.status());
}
