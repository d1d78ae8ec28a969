#include "tools/cli/run_sass.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/sass/assembler.h"
#include "base/support/files.h"
#include "base/support/text.h"
#include "tools/cli/direct_run.h"

namespace warpglass::cli {
namespace {

constexpr int kMismatchStatus = 1;

// Of several, such as `disasm` prints, only those with a .grid or a .block.
std::vector<sass::Listing> kernels_to_run(const std::string& file, const isa::Target& target) {
  std::vector<sass::Listing> listings =
      sass::assemble(read_text(file, sass::kMaxTextBytes), file, target);
  const bool has_several = listings.size() > 1;
  if (std::ranges::none_of(listings, &sass::Listing::has_shape) && has_several) {
    throw InputError("{}:{}: of several kernels, give those that should run a .grid or a .block",
                     file, listings[0].line);
  }
  for (const sass::Listing& listing : listings) {
    const auto is_checked = [](const sass::Variable& variable) {
      return !variable.expected.empty();
    };
    if (has_several && !listing.has_shape && std::ranges::any_of(listing.variables, is_checked)) {
      throw InputError("{}:{}: this kernel has an .expect, so give it a .grid or a .block", file,
                       listing.line);
    }
  }
  std::erase_if(listings, [&](const auto& listing) { return has_several && !listing.has_shape; });
  for (const sass::Listing& listing : listings) {
    for (const sass::Variable& variable : listing.variables) {
      if (variable.is_buffer() || variable.count == 0 || !variable.fills.empty()) continue;
      throw InputError("{}:{}: {} has no value: add `= VALUE`, or make it a .buffer", file,
                       variable.line, variable.name);
    }
  }
  return listings;
}

// What no fill covers stays unwritten, so that a read of it is warned of.
isa::Address place_buffer(chip::Device& device, const sass::Variable& buffer,
                          const std::string& file) {
  const std::optional<isa::Address> address =
      device.allocate(buffer.bytes(), buffer.space, "buffer " + buffer.name);
  if (!address) {
    throw InputError("{}:{}: {} has no room for the {} bytes of {}", file, buffer.line,
                     device.properties().name, buffer.bytes(), buffer.name);
  }
  for (const sass::Fill& fill : buffer.fills) {
    device.write(*address + buffer.offset_of(fill.first), buffer.bytes_of(fill));
  }
  return *address;
}

chip::KernelRecord run_listing(chip::Device& device, const sass::Listing& listing,
                               const std::string& file, sass::Comparison& comparison) {
  simt::Launch launch{.kernel = std::make_shared<isa::Kernel>(listing.kernel),
                      .grid = {listing.grid[0], listing.grid[1], listing.grid[2]},
                      .block = {listing.block[0], listing.block[1], listing.block[2]},
                      .dynamic_shared_bytes = listing.dynamic_shared_bytes,
                      .large_shared = true};
  std::vector<std::pair<const sass::Variable*, isa::Address>> buffers;
  for (std::size_t i = 0; i < listing.variables.size(); ++i) {
    const sass::Variable& variable = listing.variables[i];
    const auto [offset, bytes] = listing.kernel.arguments[i];
    launch.arguments.resize(offset + bytes);
    std::uint8_t* const argument = launch.arguments.data() + offset;
    if (variable.is_buffer()) {
      buffers.emplace_back(&variable, place_buffer(device, variable, file));
      std::memcpy(argument, &buffers.back().second, bytes);
      continue;
    }
    for (const sass::Fill& fill : variable.fills) {
      std::ranges::copy(variable.bytes_of(fill), argument + variable.offset_of(fill.first));
    }
  }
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
  const std::vector<sass::Listing> listings = kernels_to_run(file, chip.target);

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
