#include "sc_models/sm/sm.h"

#include "sc_models/sm/core.h"
#include "sc_models/sm/rtl_core.h"

namespace warpglass::sm {
namespace {

std::unique_ptr<Processor> make_core(const Context& context, unsigned index, memory::Link& link) {
  if (index < context.rtl_sms) return std::make_unique<RtlCore>(context, index, link);
  return std::make_unique<Core>(context, index, link);
}

}  // namespace

Sm::Sm(const sc_core::sc_module_name& name, const Context& context, unsigned index,
       const sc_core::sc_time& period)
    : sc_module(name),
      port_("port", context.memory, period),
      is_rtl_(index < context.rtl_sms),
      core_(make_core(context, index, port_.link())) {}

}  // namespace warpglass::sm
