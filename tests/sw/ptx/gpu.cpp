#include "tests/sw/ptx/gpu.h"

#include <numeric>

#include "tests/base/sass/round_trip.h"
#include "tests/testing.h"

namespace warpglass::testing {

std::string kernel_text(const std::string& body, unsigned words, const std::string& before) {
  return ".version 7.0\n.target sm_70\n.address_size 64\n" + before + R"(
.visible .entry k(.param .u64 pointer) {
  .reg .pred %p<100>; .reg .b16 %h<100>; .reg .b32 %r<100>, id; .reg .b64 %d<100>, data, mine;
  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x; mad.lo.u32 id, %r0, %r1, %r2;
  ld.param.u64 data, [pointer];
  mad.wide.u32 mine, id, )" +
         std::to_string(8 * words) + ", data;\n" + body + "\n}\n";
}

Gpu::Gpu(const std::string& preset, const std::vector<std::string>& settings)
    : device_(chip::Device::create(
          {.gpu = preset, .settings = settings, .engine = chip::Engine::kFunctional}, *this)) {
  target = device_->properties().target;
}

Data Gpu::run(const std::string& text, unsigned threads, Data data) {
  const ptx::Module module(text, "test.ptx");
  std::vector<isa::Address> addresses;
  for (const ptx::Variable& variable : module.variables()) {
    addresses.push_back(device_->allocate(variable.bytes, variable.space, variable.name).value());
  }
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    device_->write(addresses[i], module.initial_bytes(i, addresses));
  }
  kernel = module.compile("k", target, addresses);
  require_round_trip(kernel, target);

  const std::span bytes(reinterpret_cast<std::uint8_t*>(data.data()), 8 * data.size());
  const isa::Address buffer = device_->allocate(bytes.size(), isa::Space::kGlobal, "data").value();
  device_->write(buffer, bytes);
  const unsigned block = std::gcd(threads, 128U);
  const auto* const argument = reinterpret_cast<const std::uint8_t*>(&buffer);
  device_->launch({.kernel = std::make_shared<isa::Kernel>(kernel),
                   .grid = {threads / block},
                   .block = {block},
                   .dynamic_shared_bytes = 1024,
                   .arguments = {argument, argument + sizeof buffer}});
  device_->run(std::nullopt);
  device_->read(buffer, bytes);
  device_->free(buffer);
  return data;
}

Data Gpu::evaluate(const std::string& statements, const std::vector<Case>& cases) {
  std::string body = ".reg .b16 d16; .reg .b32 d32; .reg .b64 d64;\n";
  for (unsigned i = 0; i < 4; ++i) {
    for (const std::string bits : {"16", "32", "64"}) {
      const std::string name = "abce"[i] + bits;
      body += ".reg .b" + bits + " " + name + ";";
      // Above a narrow operand, the word holds whatever the case has there.
      body += "ld.u64 %d0, [mine+" + std::to_string(8 * i) + "];";
      body += bits == "16" ? "mov.b64 {" + name + ",_,_,_}, %d0;\n"
                           : "cvt.u" + bits + ".u64 " + name + ", %d0;\n";
    }
  }
  body += statements + R"(;
    cvt.u64.u16 %d0, d16; cvt.u64.u32 %d1, d32; or.b64 %d0, %d0, %d1; or.b64 %d0, %d0, d64;
    st.u64 [mine], %d0;)";
  const std::size_t threads = (cases.size() + 127) / 128 * 128;
  Data data;
  for (const Case& each : cases) data.insert(data.end(), each.begin(), each.end());
  data.resize(4 * threads);
  data = run(kernel_text(body, 4), threads, data);
  for (std::size_t i = 0; i < cases.size(); ++i) data[i] = data[4 * i];
  data.resize(cases.size());
  return data;
}

std::uint64_t Gpu::serve(const simt::HostCall& call) {
  calls.push_back(call);
  return calls.size();
}

void Gpu::warn(const std::string& message) { UNSCOPED_INFO(message); }

}  // namespace warpglass::testing
