#include "tb/loader/rtl_module.h"

#include <algorithm>
#include <mutex>

#include "base/support/errors.h"

namespace warpglass::units {
namespace {

// One at a time, since Verilator keeps its random seed in a global.
shim::Model* make_model(const LoadedDesign& design, std::int32_t seed, shim::Host& host) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return design.object->make_model(seed, host);
}

}  // namespace

RtlModule::RtlModule(const LoadedDesign& design, const std::string& instance, const Start& start)
    : recipe_(design.recipe),
      name_(fmt::format("{} ({})", instance, design.recipe.design.top)),
      host_(*design.tree, start.quiet),
      model_(make_model(design, start.seed, host_)),
      coverage_file_(start.coverage_file) {
  for (const shim::PortInfo& port : model_->ports()) {
    if (port.is_input) Port(port.data, port.bits).clear();
    unclaimed_.push_back(&port);
  }
  if (find("mutant_i") != nullptr) claim("mutant_i", 16, true).set(start.mutant);
  try {
    reset();
  } catch (const RtlError& error) {
    throw RtlError("{} (in reset, before cycle 0)", error.what());
  }
  model_->set_assertions(start.assertions);
}

RtlModule::~RtlModule() {
  if (!coverage_file_.empty()) model_->write_coverage(coverage_file_.c_str());
}

// One clock only: a longer reset would flush out valid bits that lack a reset of their own.
void RtlModule::reset() {
  if (find("clk_i") != nullptr) claim("clk_i", 1, true);
  RtlModule::settle();
  if (find("rst_ni") == nullptr) return;
  RtlModule::tick();
  claim("rst_ni", 1, true).set(1);
}

void RtlModule::tick() {
  try {
    model_->tick();
  } catch (const RtlError&) {
    throw;  // a linked unit's, which has named itself
  } catch (const InputError& error) {
    throw InputError("{}: {}", name_, error.what());
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
}

void RtlModule::settle() {
  try {
    model_->settle();
  } catch (const InputError& error) {
    throw InputError("{}: {}", name_, error.what());
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
}

const std::vector<Signal>& RtlModule::probe() {
  vcd_.read(model_->dump());
  return vcd_.signals();
}

void RtlModule::require_all_inputs_driven() const {
  if (unclaimed_.empty()) return;
  const shim::PortInfo& port = *unclaimed_.front();
  throw InputError(
      "{}: {} has an {} {}, which nothing {}", place_of(port.name), recipe_.describe(),
      port.is_input ? "input" : "output", port.name,
      port.is_input ? "drives" : "reads: a unit has just the ports of the one it replaces");
}

unsigned RtlModule::bits_of(std::string_view port) const {
  const shim::PortInfo* const found = find(port);
  return found != nullptr ? found->bits : 0;
}

const shim::PortInfo* RtlModule::find(std::string_view port) const {
  const std::span<const shim::PortInfo> ports = model_->ports();
  // A chip has thousands of ports to find, and the first letter rules most names out.
  const auto found = std::ranges::find_if(ports, [&](const shim::PortInfo& each) {
    return port.starts_with(each.name[0]) && port == each.name;
  });
  return found == ports.end() ? nullptr : &*found;
}

Port RtlModule::claim(std::string_view port, unsigned bits, bool is_input) {
  const shim::PortInfo* const found = find(port);
  const auto describe = [](unsigned width, bool in) {
    return fmt::format("an {} of {} bit{}", in ? "input" : "output", width, width == 1 ? "" : "s");
  };
  if (found == nullptr) {
    throw InputError("{}: {} lacks the port {}, {}", place_of({}), recipe_.describe(), port,
                     describe(bits, is_input));
  }
  if (found->bits != bits || found->is_input != is_input) {
    throw InputError("{}: the port {} of {} is {}, but must be {}", place_of(port), port,
                     recipe_.describe(), describe(found->bits, found->is_input),
                     describe(bits, is_input));
  }
  std::erase(unclaimed_, found);
  return {found->data, bits};
}

std::string RtlModule::place_of(std::string_view port) const {
  return recipe_.sources.back()->place_of(recipe_.design.top, port);
}

void RtlModule::fail(std::string message) const {
  constexpr std::string_view kOuterScope = "TOP.";
  if (const std::size_t at = message.find(kOuterScope); at != std::string::npos) {
    message.erase(at, kOuterScope.size());
  }
  if (message.find("did not converge") != std::string::npos) {
    const auto [source, line] = model_->circular_logic();
    message = fmt::format(
        "{}: a combinational loop does not settle",
        line == 0 ? place_of({}) : fmt::format("{}:{}", recipe_.sources[source]->name, line));
  }
  throw RtlError("{}: {}", name_, with_paths(std::move(message), recipe_.sources));
}

}  // namespace warpglass::units
