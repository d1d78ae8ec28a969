#include "base/support/scratch.h"

#include <unistd.h>

#include <mutex>
#include <set>

namespace warpglass {
namespace {

struct LiveScratch {
  std::recursive_mutex mutex;  // a signal's handler may interrupt its holder
  std::set<const Scratch*> all;
};

// Never destroyed, since static objects hold scratch files too.
LiveScratch& live_scratch() {
  static LiveScratch& live = *new LiveScratch;
  return live;
}

}  // namespace

Scratch::Scratch(std::filesystem::path path) : path_(std::move(path)), owner_(getpid()) {
  const std::lock_guard lock(live_scratch().mutex);
  live_scratch().all.insert(this);
}

Scratch::~Scratch() {
  remove();
  const std::lock_guard lock(live_scratch().mutex);
  live_scratch().all.erase(this);
}

void Scratch::remove_all() {
  const std::lock_guard lock(live_scratch().mutex);
  for (const Scratch* scratch : live_scratch().all) scratch->remove();
}

void Scratch::remove() const {
  std::error_code absent;
  if (owner_ == getpid()) std::filesystem::remove_all(path_, absent);
}

}  // namespace warpglass
