// The pins of a channel: NAME_valid, NAME_ready and the struct NAME. In each clock, drive the
// inputs, settle() the module, ask what passes(), and tick().
#pragma once

#include <string>

#include "tb/loader/module.h"
#include "tb/pins/packed.h"

namespace warpglass::units {

// Into the module.
template <typename Struct>
class InputChannel {
 public:
  InputChannel(Module& module, const std::string& name)
      : valid_(module.input(name + "_valid_i", 1)),
        ready_(module.output(name + "_ready_o", 1)),
        payload_(module.input(name + "_i", kBitsOf<Struct>)) {}

  void offer(const Struct& value) const {
    valid_.set(1);
    put(payload_, value);
  }
  void withdraw() const { valid_.set(0); }
  bool is_offering() const { return valid_.get() != 0; }
  bool passes() const { return is_offering() && ready_.get() != 0; }

 private:
  Port valid_, ready_, payload_;
};

// Out of it.
template <typename Struct>
class OutputChannel {
 public:
  OutputChannel(Module& module, const std::string& name)
      : valid_(module.output(name + "_valid_o", 1)),
        ready_(module.input(name + "_ready_i", 1)),
        payload_(module.output(name + "_o", kBitsOf<Struct>)) {}

  void set_ready(bool ready) const { ready_.set(ready ? 1 : 0); }
  bool is_offering() const { return valid_.get() != 0; }
  bool passes() const { return is_offering() && ready_.get() != 0; }
  Struct value() const { return get<Struct>(payload_); }

 private:
  Port valid_, ready_, payload_;
};

}  // namespace warpglass::units
