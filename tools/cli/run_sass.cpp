#include "tools/cli/run_sass.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/sass/loading.h"
#include "base/support/files.h"
#include "base/support/text.h"
#include "tools/cli/direct_run.h"

namespace warpglass::cli {
namespace {

constexpr int kMismatchStatus = 1;

chip::KernelRecord run_listing(chip::Device& device, const sass::Listing& listing,
                               const std::string& file, sass::Comparison& comparison) {
  const auto allocate = [&](const sass::Variable& buffer) {
    const auto address = device.allocate(buffer.bytes(), buffer.space, "buffer " + buffer.name);
    if (address) return *address;
    throw InputError("{}:{}: {} has no room for the {} bytes of {}", file, buffer.line,
                     device.properties().name, buffer.bytes(), buffer.name);
  };
  const auto write = [&](isa::Address address, std::span<const std::uint8_t> bytes) {
    device.write(address, bytes);
  };
  auto [launch, buffers] = sass::load(listing, allocate, write);
  device.launch(std::move(launch));
  std::optional<chip::KernelRecord> record;
  while (!record) record = device.run(std::nullopt);
  for (const auto& [buffer, address] : buffers) {
    std::vector<std::uint8_t> bytes(buffer->bytes());
    device.read(address, bytes);
    comparison.add(*buffer, bytes, file);
    device.free(address);
  }
  return *record;
}

void print_verdict(const sass::Comparison& comparison) {
  std::fflush(stdout);
  for (const std::string& message : comparison.messages) {
    fmt::print(stderr, "warpglass: {}\n", message);
  }
  if (comparison.checked == 0) {
    fmt::print("Nothing was checked: there is no .expect\n");
  } else {
    fmt::print("{}: {} of {} values are as expected\n", comparison.wrong == 0 ? "PASS" : "FAIL",
               comparison.checked - comparison.wrong, comparison.checked);
  }
  std::fflush(stdout);
}

}  // namespace

bool is_sass(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".sass";
}

int run_sass(const RunRequest& request) {
  const std::string& file = *std::ranges::find_if(request.files, is_sass);
  if (request.files.size() > 1 || !request.arguments.empty() || !request.definitions.empty() ||
      !request.include_dirs.empty()) {
    throw InputError("{}: assembly runs alone, with no other file, arguments, -D or -I", file);
  }
  const chip::Properties chip = check_run_options(request);
  const report::Watch watch = watch_of(request);
  const std::vector<sass::Listing> listings =
      sass::kernels_to_run(read_text(file, sass::kMaxTextBytes), file, chip.target);

  DirectRun direct(request, watch);
  std::vector<chip::KernelRecord> records;
  sass::Comparison comparison;
  std::optional<int> status;
  if (!direct.simulate([&] {
        for (const sass::Listing& listing : listings) {
          records.push_back(run_listing(direct.device(), listing, file, comparison));
        }
      })) {
    print_verdict(comparison);
    status = comparison.wrong == 0 ? 0 : kMismatchStatus;
  }
  direct.summarise(std::move(records), status);
  return direct.finish();
}

}  // namespace warpglass::cli
