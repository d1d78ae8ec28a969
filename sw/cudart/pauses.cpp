#include "sw/cudart/pauses.h"

#include <algorithm>
#include <utility>

#include "sw/cudart/failure.h"
#include "sw/cudart/host_threads.h"

namespace warpglass::cudart {
namespace {

constexpr std::chrono::milliseconds kBetweenPauses{5}, kRestWhenStuck{20};
constexpr int kRunPerLook = 50;

// Nothing tells a thread that will release a kernel from one that never will.
constexpr std::chrono::seconds kTimeToRelease{10};

}  // namespace

// Pauses that compare much memory come less often.
void Pauses::resume(bool unasked, bool has_host_function) {
  unasked_ = unasked, has_host_function_ = has_host_function;
  const Clock::time_point now = Clock::now();
  const Clock::duration cost = now - std::exchange(paused_at_, {}).value_or(now);
  next_ = now + std::clamp<Clock::duration>(4 * cost, kBetweenPauses, 100 * kBetweenPauses);
  awaits_host_ = false;
}

bool Pauses::wanted(const simt::Fault* deadlock) {
  const Clock::time_point now = Clock::now();
  if (deadlock == nullptr && now < next_) return false;
  next_ = now + kBetweenPauses;
  const bool has_company = has_host_function_ || program_has_other_threads();
  if (deadlock == nullptr) {
    // A thread may have written, and ended, since the last look.
    if (!has_company && !mirrors_.host_has_changed()) {
      next_ += kRunPerLook * (Clock::now() - now);
      return false;
    }
    paused_at_ = now;
    return true;
  }
  if (std::exchange(host_acted_, false) || mirrors_.host_has_changed()) return true;
  if (!has_company) return false;

  note_race("a kernel waits for another thread of the host");
  awaits_host_ = true;
  if (!stuck_since_) stuck_since_ = now;
  if (now - *stuck_since_ < kTimeToRelease) return true;
  // A host that is not in a call may have any amount of work to do first.
  if (unasked_ && !std::exchange(has_warned_, true)) {
    tell_user(std::string("warning: unless the host releases them, this is a ") + deadlock->what());
  }
  return unasked_;
}

std::chrono::milliseconds Pauses::rest() const {
  return awaits_host_ ? kRestWhenStuck : std::chrono::milliseconds(0);
}

}  // namespace warpglass::cudart
