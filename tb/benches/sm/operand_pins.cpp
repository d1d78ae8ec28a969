#include "tb/benches/sm/operand_pins.h"

#include <string>

namespace warpglass::benches::operands {

using units::kBitsOf;
using units::kRowBits;

Pins::Pins(units::Module& module)
    : start_{.valid = module.input("start_valid_i", 1),
             .payload = module.input("start_i", kBitsOf<Start>)},
      issued_{.valid = module.input("issued_valid_i", 1),
              .ready = module.output("issued_ready_o", 1),
              .payload = module.input("issued_i", kBitsOf<Issued>)},
      results_{.valid = module.input("result_valid_i", kSources),
               .ready = module.output("result_ready_o", kSources),
               .payload = module.input("result_i", kSources * kBitsOf<sm_pins::Result>),
               .rows = module.input("result_data_i", kSources * kRowBits)},
      retired_{.valid = module.output("retired_valid_o", kWritePorts),
               .payload = module.output("retired_o", kWritePorts * kBitsOf<Retired>)},
      written_{.valid = module.output("written_valid_o", kWritePorts),
               .payload = module.output("written_o", kWritePorts * kBitsOf<sm_pins::Result>),
               .rows = module.output("written_data_o", kWritePorts * kRowBits)},
      bank_conflict_(module.output("bank_conflict_o", 1)),
      idle_(module.output("idle_o", 1)) {
  for (unsigned exit = 0; exit < kExits; ++exit) {
    const std::string name = kExitNames[exit];
    exits_[exit] = {.valid = module.output(name + "_valid_o", 1),
                    .ready = module.input(name + "_ready_i", 1),
                    .payload = module.output(name + "_o", kBitsOf<Operation>),
                    .rows = module.output(name + "_operands_o", 8 * sizeof(Operands))};
  }
  module.require_all_inputs_driven();
}

void Pins::drive(const Inputs& in) const {
  start_.valid.set(in.start ? 1 : 0);
  if (in.start) put(start_.payload, *in.start);
  issued_.valid.set(in.issued ? 1 : 0);
  if (in.issued) put(issued_.payload, *in.issued);
  for (unsigned exit = 0; exit < kExits; ++exit) exits_[exit].ready.set(in.ready[exit] ? 1 : 0);
  for (unsigned source = 0; source < kSources; ++source) {
    const std::optional<ResultRow>& offered = in.results[source];
    results_.valid.set_field(source, 1, offered ? 1 : 0);
    if (!offered) continue;
    put(results_.payload, offered->result, source);
    put_row(results_.rows, offered->row, source);
  }
}

Outputs Pins::sample() const {
  Outputs out;
  out.issue_taken = (issued_.valid.get() & issued_.ready.get()) != 0;
  for (unsigned exit = 0; exit < kExits; ++exit) {
    if (exits_[exit].valid.get() == 0) continue;
    Offer& offer = out.offers[exit].emplace();
    offer.operation = units::get<Operation>(exits_[exit].payload);
    get_rows(exits_[exit].rows, offer.rows);
  }
  out.results_taken = results_.valid.get() & results_.ready.get();
  for (const unsigned port : isa::each_bit(retired_.valid.get())) {
    out.retired.push_back(units::get<Retired>(retired_.payload, port));
  }
  for (const unsigned port : isa::each_bit(written_.valid.get())) {
    out.written.push_back(
        {units::get<sm_pins::Result>(written_.payload, port), get_row(written_.rows, port)});
  }
  out.bank_conflict = bank_conflict_.get() != 0;
  out.idle = idle_.get() != 0;
  return out;
}

}  // namespace warpglass::benches::operands
