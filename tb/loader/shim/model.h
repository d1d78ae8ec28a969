// What the shared object of a verilated design offers. It is the same for every design.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warpglass::shim {

struct PortInfo {
  const char* name;
  void* data;
  unsigned bits;
  bool is_input;
};

// A variable of a stub, which stands for a unit that is verilated alone: see tb/loader/links.h.
struct StubPin {
  std::string instance, name;
  void* data;
};

// A line of one of the design's sources, which are counted from 0.
struct Place {
  unsigned source = 0;
  unsigned line = 0;
};

// All that the RTL can reach outside its ports.
class Host {
 public:
  // For $display and its kin. Text that would not be taken is not even formatted.
  virtual bool takes_text() const = 0;
  virtual void print(const std::string& text) = 0;

  // The path of the file that $readmemh or $readmemb names. It throws for one that is out of
  // bounds.
  virtual std::string memory_file(const std::string& name) = 0;

  // Half-way through each edge of a design with stubs: the registers have their new values.
  virtual void tick_linked_units() = 0;

 protected:
  ~Host() = default;
};

// Whatever stops the RTL is thrown as a std::runtime_error that starts with "FILE:LINE: ".
class Model {
 public:
  virtual ~Model() = default;

  virtual std::span<const PortInfo> ports() const = 0;
  virtual std::span<const StubPin> stub_pins() const = 0;
  virtual void set_assertions(bool enabled) = 0;

  // Where Verilator saw circular logic; line 0 if it saw none.
  virtual Place circular_logic() const = 0;

  // Lets the inputs take effect, with the clock low.
  virtual void settle() = 0;
  // The same, and then a rising edge.
  virtual void tick() = 0;

  // The text of a VCD file, as far as it has grown since the last call. Needs a build with probes.
  virtual std::string dump() = 0;

  // In Verilator's format. Needs a build with coverage.
  virtual void write_coverage(const char* file) = 0;
};

// Seeds that make state without a reset, and each 'x, all zeros or all ones. With a positive seed
// they are random.
inline constexpr std::int32_t kAllZeros = 0, kAllOnes = -1;

struct Design {
  Model* (*make_model)(std::int32_t seed, Host& host);
  bool has_unknowns;  // an 'x, or a select that could be out of range
  bool is_scheduled;  // on demand: see tb/schedule
};
inline constexpr const char* kDesignSymbol = "warpglass_design";

}  // namespace warpglass::shim
