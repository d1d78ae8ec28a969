// A Module over the shared object of a design.
#pragma once

#include <memory>

#include "tb/loader/loader.h"
#include "tb/loader/module.h"
#include "tb/loader/rtl_host.h"
#include "tb/loader/vcd_reader.h"

namespace warpglass::units {

class RtlModule : public Module {
 public:
  struct Start {
    bool assertions = false;
    std::int32_t seed = shim::kAllZeros;  // of the state that has no reset, and of each 'x
    bool quiet = false;                   // what the RTL prints is dropped
    unsigned mutant = 0;                  // for the port mutant_i, if there is one
    std::filesystem::path coverage_file;  // written when the module ends
  };

  RtlModule(const LoadedDesign& design, const std::string& instance, const Start& start);
  ~RtlModule() override;

  const std::string& name() const override { return name_; }
  Port input(std::string_view port, unsigned bits) override { return claim(port, bits, true); }
  Port output(std::string_view port, unsigned bits) override { return claim(port, bits, false); }
  void require_all_inputs_driven() const override;
  void tick() override;
  void settle() override;
  const std::vector<Signal>& probe() override;

  // Before the first tick, if the design has stubs.
  void link(const Link::MakeUnit& make_unit) {
    host_.links = Link::all_of(model_->stub_pins(), make_unit);
  }

  unsigned bits_of(std::string_view port) const;  // 0 if there is no such port

 private:
  void reset();
  const shim::PortInfo* find(std::string_view port) const;
  Port claim(std::string_view port, unsigned bits, bool is_input);
  std::string place_of(std::string_view port) const;
  [[noreturn]] void fail(std::string message) const;

  const Recipe& recipe_;
  std::string name_;
  RtlHost host_;
  std::unique_ptr<shim::Model> model_;
  std::vector<const shim::PortInfo*> unclaimed_;
  VcdReader vcd_;
  std::filesystem::path coverage_file_;
};

}  // namespace warpglass::units
