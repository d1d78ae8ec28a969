// chip::Device's arguments and results as bytes. Both ends are the same build on the same machine.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "sc_models/chip/device.h"

namespace warpglass::mps {

// Each lists a type's fields for both writing and reading. A binding that names them all stops the
// build when one is added.
void fields(auto& wire, isa::Kernel& kernel) {
  auto& [name, code, lines, files, messages, arguments, constants, constants_offset, registers,
         shared_bytes, local_bytes, stack_bytes, stack_tokens, max_threads, shared_arrays,
         ptx_for_reports] = kernel;
  wire(name, code, lines, files, messages, arguments, constants, constants_offset, registers,
       shared_bytes, local_bytes, stack_bytes, stack_tokens, max_threads, shared_arrays);
}
void fields(auto& wire, isa::Kernel::SharedArray& array) {
  auto& [name, offset, bytes, is_dynamic] = array;
  wire(name, offset, bytes, is_dynamic);
}
void fields(auto& wire, simt::Launch& launch) {
  auto& [kernel_sent_once, grid, block, shared_bytes, arguments, cache_preference, grid_barrier,
         large_shared, servers_max_sms, servers_client] = launch;
  wire(grid, block, shared_bytes, arguments, cache_preference, grid_barrier, large_shared);
}
void fields(auto& wire, simt::HostCall& call) {
  wire(call.service, call.arguments, call.block, call.thread);
}
// What a program's own summary shows; the server keeps the whole record.
void fields(auto& wire, chip::KernelRecord& record) {
  wire(static_cast<chip::Activity&>(record), record.id, record.name, record.grid, record.block);
}

class Writer {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  std::string bytes;

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (!requires { value.size(); }) {
      fields(*this, const_cast<Value&>(value));
    } else if constexpr (put(value.size());
                         std::is_trivially_copyable_v<typename Value::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& item : value) put(item);
    }
  }
};

class Reader {
 public:
  explicit Reader(std::string bytes) : bytes_(std::move(bytes)) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <typename Value>
  Value take() {
    Value value{};
    get(value);
    return value;
  }

 private:
  void require(std::size_t bytes) const {
    if (bytes > bytes_.size() - used_)
      throw InputError("a message of `warpglass mps` is cut short");
  }
  void copy_to(void* to, std::size_t bytes) {
    require(bytes);
    used_ += bytes_.copy(static_cast<char*>(to), bytes, used_);
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy_to(&value, sizeof value);
    } else if constexpr (!requires { value.size(); }) {
      fields(*this, value);
    } else {
      const auto count = take<std::size_t>();
      require(count);
      value.resize(count);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        copy_to(value.data(), count * sizeof value[0]);
      } else {
        for (auto& item : value) get(item);
      }
    }
  }

  std::string bytes_;
  std::size_t used_ = 0;
};

}  // namespace warpglass::mps
