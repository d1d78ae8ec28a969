#include "tb/loader/rtl_host.h"

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"

namespace warpglass::units {
namespace {

std::atomic<bool> display_is_full = false;

std::uint64_t display_limit_kb() {
  const char* const text = std::getenv("WARPGLASS_DISPLAY_KB");
  if (text == nullptr || *text == '\0') return 256;
  const std::optional<NumberRange> limit = parse_range(text);
  if (limit && limit->first == limit->last) return limit->first;
  throw InputError("WARPGLASS_DISPLAY_KB must be a whole number, not {:?}", text);
}

}  // namespace

bool RtlHost::takes_text() const {
  return !quiet_ && !display_is_full.load(std::memory_order_relaxed);
}

void RtlHost::print(const std::string& text) {
  static const std::uint64_t limit_kb = display_limit_kb();
  static std::mutex mutex;
  static std::uint64_t bytes = 0;
  static bool mid_line = false;
  const std::lock_guard lock(mutex);
  if (display_is_full || text.empty()) return;
  bytes += text.size();
  if (bytes >> 10 < limit_kb) {
    std::fwrite(text.data(), 1, text.size(), stderr);
    mid_line = text.back() != '\n';
    return;
  }
  display_is_full = true;
  const std::string notice = fmt::format(
      "{}warpglass: the RTL has printed {} KB, and the rest is left out; remove its $display, or "
      "raise WARPGLASS_DISPLAY_KB\n",
      mid_line ? "\n" : "", limit_kb);
  std::fputs(notice.c_str(), stderr);
}

std::string RtlHost::memory_file(const std::string& name) {
  constexpr std::size_t kMaxMemoryFileBytes = std::size_t{64} << 20;
  const std::filesystem::path file = tree_.memory_file(name);
  read_file(file, kMaxMemoryFileBytes);  // Verilator would only warn of one that it cannot read
  return file;
}

}  // namespace warpglass::units
