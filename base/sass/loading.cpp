#include "base/sass/loading.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/support/errors.h"

namespace warpglass::sass {

std::vector<Listing> kernels_to_run(std::string_view text, const std::string& file,
                                    const isa::Target& target) {
  std::vector<Listing> listings = assemble(text, file, target);
  const bool has_several = listings.size() > 1;
  if (std::ranges::none_of(listings, &Listing::has_shape) && has_several) {
    throw InputError("{}:{}: of several kernels, give those that should run a .grid or a .block",
                     file, listings[0].line);
  }
  for (const Listing& listing : listings) {
    const auto is_checked = [](const Variable& variable) { return !variable.expected.empty(); };
    if (has_several && !listing.has_shape && std::ranges::any_of(listing.variables, is_checked)) {
      throw InputError("{}:{}: this kernel has an .expect, so give it a .grid or a .block", file,
                       listing.line);
    }
  }
  std::erase_if(listings, [&](const auto& listing) { return has_several && !listing.has_shape; });
  for (const Listing& listing : listings) {
    for (const Variable& variable : listing.variables) {
      if (variable.is_buffer() || variable.count == 0 || !variable.fills.empty()) continue;
      throw InputError("{}:{}: {} has no value: add `= VALUE`, or make it a .buffer", file,
                       variable.line, variable.name);
    }
  }
  return listings;
}

Loaded load(const Listing& listing, const Allocate& allocate, const Write& write) {
  Loaded loaded = {{.kernel = std::make_shared<isa::Kernel>(listing.kernel),
                    .grid = {listing.grid[0], listing.grid[1], listing.grid[2]},
                    .block = {listing.block[0], listing.block[1], listing.block[2]},
                    .dynamic_shared_bytes = listing.dynamic_shared_bytes,
                    .large_shared = true}};
  std::vector<isa::Address> addresses;  // of each variable that is a buffer
  for (const Variable& variable : listing.variables) {
    addresses.push_back(variable.is_buffer() ? allocate(variable) : 0);
  }
  for (std::size_t i = 0; i < listing.variables.size(); ++i) {
    const Variable& variable = listing.variables[i];
    const auto [offset, bytes] = listing.kernel.arguments[i];
    loaded.launch.arguments.resize(offset + bytes);
    std::uint8_t* const argument = loaded.launch.arguments.data() + offset;
    if (variable.is_buffer()) {
      loaded.buffers.push_back({&variable, addresses[i]});
      std::memcpy(argument, &addresses[i], bytes);
    }
    for (Fill fill : variable.fills) {
      if (fill.kind == Fill::Kind::kAddress) {
        fill.kind = Fill::Kind::kRepeat;
        fill.numbers = {addresses[fill.numbers[0]]};
      }
      if (variable.is_buffer()) {
        write(addresses[i] + variable.offset_of(fill.first), variable.bytes_of(fill));
      } else {
        std::ranges::copy(variable.bytes_of(fill), argument + variable.offset_of(fill.first));
      }
    }
  }
  return loaded;
}

}  // namespace warpglass::sass
