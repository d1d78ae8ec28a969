// Makes and ends SystemC contexts.
#include "sc_models/memory/simulation.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <tuple>
#include <vector>

// The SystemC library refers to sc_main, though a program with its own main() never gets there.
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int, char*[]) { return 1; }

namespace warpglass::memory {
namespace {

bool has_thread(const std::vector<sc_core::sc_object*>& objects) {
  return std::ranges::any_of(objects, [](const sc_core::sc_object* object) {
    return std::string_view(object->kind()).ends_with("thread_process") ||
           has_thread(object->get_child_objects());
  });
}

}  // namespace

Simulation::Simulation() : context_(std::make_unique<sc_core::sc_simcontext>()) {
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context_.get();
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  // An idle design is normal here, and the warning would go to standard output.
  sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_,
                                          sc_core::SC_DO_NOTHING);
}

Simulation::~Simulation() {
  // SystemC 3.0 frees its coroutine package before the threads that use it, and crashes. So a
  // context in which a plug-in has started a thread is left standing.
  if (has_thread(sc_core::sc_get_top_level_objects(context_.get())))
    std::ignore = context_.release();
  context_.reset();
  sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr;
}

sc_core::sc_time period_of(double mhz) {
  return sc_core::sc_time::from_value(std::llround(1e9 / mhz));
}

}  // namespace warpglass::memory
