// What an instance of verilated RTL can reach outside itself.
#pragma once

#include <string>
#include <vector>

#include "tb/loader/links.h"
#include "tb/loader/shim/model.h"
#include "tb/loader/sources.h"

namespace warpglass::units {

// All instances of a process together print up to WARPGLASS_DISPLAY_KB (256 unless it is set).
class RtlHost final : public shim::Host {
 public:
  RtlHost(const SourceTree& tree, bool quiet) : tree_(tree), quiet_(quiet) {}

  bool takes_text() const override;
  void print(const std::string& text) override;
  std::string memory_file(const std::string& name) override;
  void tick_linked_units() override {
    for (Link& link : links) link.tick();
  }

  std::vector<Link> links;

 private:
  const SourceTree& tree_;
  bool quiet_;
};

}  // namespace warpglass::units
