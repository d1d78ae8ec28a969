// The wrappers of the project's own RTL beside their twins, and the check of their results.
#include <algorithm>
#include <random>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/units/library.h"
#include "tb/golden/sfu_tables.h"
#include "tb/lockstep/datapath_check.h"
#include "tests/testing.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;
using isa::Opcode;
using isa::Operation;
using isa::Type;
using isa::Unit;
using testing::mentions;

// Between them, these use every data port of every unit at each of its widths.
std::vector<Operation> operations_of(Unit unit) {
  const isa::Modifiers less = {.compare = isa::Compare::kLt, .combine = isa::Combine::kXor};
  switch (unit) {
    case Unit::kInt32:
      return {Operation{Opcode::IADD, {.carry = 1}}, Operation{Opcode::IMAD},
              Operation{Opcode::IMAD, {.mode = isa::mode(isa::MultiplyMode::kWide)}}};
    case Unit::kFp32: return {Operation{Opcode::FFMA}, Operation{Opcode::FSETP, less}};
    case Unit::kFp64: return {Operation{Opcode::DFMA}, Operation{Opcode::DSETP, less}};
    case Unit::kFp16: return {Operation{Opcode::HFMA2}, Operation{Opcode::HSETP2, less}};
    case Unit::kConvert:
      return {Operation{Opcode::I2F, {.type = Type::kF64, .from = Type::kS32}},
              Operation{Opcode::I2F, {.type = Type::kF32, .from = Type::kU64}}};
    case Unit::kSfu: return {Operation{Opcode::MUFU}, Operation{Opcode::IPA}};
    case Unit::kTensor:
      return {Operation{Opcode::HMMA, {.type = Type::kF32}},
              Operation{Opcode::HMMA, {.type = Type::kF16}}};
    case Unit::kNone: break;
  }
  return {};
}

Job random_job(Operation operation, std::mt19937& random) {
  const isa::LaneMask half_of_them = random();
  Job job{operation, isa::widths(operation), isa::LaneMask(half_of_them | random())};
  if (operation.opcode == Opcode::HMMA) job.active = isa::kAllLanes;
  for (isa::RowPair& source : job.in.sources) {
    for (isa::Row& row : source) std::ranges::generate(row, std::ref(random));
  }
  job.in.p = random();
  return job;
}

// Gives each beat its operands only as it enters, as a bypass does. Returns what left on each
// clock, with the job's number in place of the job.
std::vector<std::array<unsigned, 3>> run(ExecutionUnit& unit, const std::vector<Job>& wanted,
                                         const golden::Datapaths& datapaths) {
  std::vector<Job> jobs = wanted;
  std::vector<std::array<unsigned, 3>> exits;
  const auto clock = [&] {
    const Exit exit = unit.clock();
    exits.push_back({exit.job ? unsigned(exit.job - jobs.data()) : ~0U, exit.lanes, exit.last});
    if (exit.job == nullptr) return;
    const Job& job = wanted[exit.job - jobs.data()];
    const auto difference = lockstep::first_difference(
        datapaths, job.operation, job.active & exit.lanes, job.in, exit.job->out);
    CHECK((difference ? difference->text : "") == "");
  };
  for (unsigned i = 0; i < jobs.size(); ++i) {
    const unsigned beats = unit.beats(jobs[i].operation), lanes = isa::kWarpSize / beats;
    if (jobs[i].operation.opcode != Opcode::HMMA) jobs[i].in.sources[0] = {};
    unit.start(jobs[i]);
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      isa::set_pair_at(jobs[i].in.sources[0].data(), lane,
                       isa::pair_at(wanted[i].in.sources[0].data(), lane));
      if ((lane + 1) % lanes == 0) clock();
    }
    if (i % 3 == 0) clock();
  }
  for (unsigned i = 0; i < unit.depth(); ++i) clock();
  return exits;
}

TEST_CASE("each unit and its twin give the same bits on the same clocks") {
  const auto [unit, lanes] = GENERATE(table<Unit, unsigned>({{Unit::kInt32, 16},
                                                             {Unit::kFp32, 16},
                                                             {Unit::kFp64, 1},
                                                             {Unit::kFp16, 16},
                                                             {Unit::kConvert, 4},
                                                             {Unit::kSfu, 4},
                                                             {Unit::kTensor, 2}}));
  INFO(isa::name(unit));
  Library rtl({.random_state = 1}), twins({.rtl = false});
  const auto real = rtl.make_unit(unit, lanes, "real"), twin = twins.make_unit(unit, lanes, "twin");
  REQUIRE(real->depth() == twin->depth());

  std::mt19937 random(1);
  const std::vector<Operation> operations = operations_of(unit);
  std::vector<Job> jobs;
  while (jobs.size() < 12)
    jobs.push_back(random_job(operations[random() % operations.size()], random));
  const auto exits = run(*real, jobs, rtl.datapaths());
  CHECK(exits == run(*twin, jobs, twins.datapaths()));
  CHECK(exits[real->depth() - 1][0] == 0);
  CHECK(std::ranges::count_if(exits, [](const auto& exit) { return exit[2] != 0; }) == 12);
}

TEST_CASE("other coefficients reach the ROM of the SFU") {
  const TemporaryDir dir;
  golden::SfuTables tables = *golden::load_sfu_tables();
  tables.row(golden::SfuTable::kRcp, 64)[0] ^= 1 << 10;
  write_file(dir.path() / "tables.txt", golden::sfu_tables_text(tables));
  Library library({.sfu_tables = dir.path() / "tables.txt"});
  const auto unit = library.make_unit(Unit::kSfu, 1, "dut");

  Job job{Operation{Opcode::MUFU}, isa::widths(Operation{Opcode::MUFU}), 1};
  job.in.sources[0][0][0] = std::bit_cast<std::uint32_t>(1.5F);
  unit->start(job);
  while (!unit->clock().last) {
  }
  CHECK(!lockstep::first_difference(library.datapaths(), job.operation, 1, job.in, job.out));
  CHECK(lockstep::first_difference(golden::Datapaths(), job.operation, 1, job.in, job.out));
}

TEST_CASE("a lane that does not fit its place is shown at the user's own line") {
  const TemporaryDir dir;
  const fs::path file = dir.path() / "int32_lane.sv";
  const auto error_with = [&](const std::string& first_ports) -> std::string {
    write_file(file,
               "module int32_lane (\n" + first_ports +
                   "\n  input logic [31:0] b_i, input logic [63:0] c_i, input isa_pkg::op_e op_i,"
                   "  input isa_pkg::mods_t mods_i, input int32_pkg::finish_e s1_finish_i,"
                   "  input logic clk_i, valid_i, p_i, s1_valid_i,"
                   "  output logic [63:0] d_o, output logic p_o);\nendmodule\n");
    try {
      Library({.rtl_dir = dir.path()}).load(unit_design(Unit::kInt32, 1), "dut");
      return "none";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  const auto misfit = [&](unsigned line, const std::string& port) {
    return mentions(fmt::format("{}:{}: int32_lane does not fit its place in int32_unit.sv, at {}:",
                                file.string(), line, port));
  };
  CHECK_THAT(error_with("input logic [15:0] a_i,"), misfit(2, "a_i"));
  CHECK_THAT(error_with("input logic [31:0] x_i,"), misfit(2, "x_i"));
  CHECK_THAT(error_with("input logic [31:0] a_i,\n input logic extra_i,"), misfit(3, "extra_i"));
  CHECK_THAT(error_with(""), misfit(1, "a_i"));
  CHECK(error_with("output logic [31:0] a_i,").starts_with(file.string() + ':'));
  CHECK(error_with("input logic [31:0] a_i, output logic debug_o,") == "none");
}

TEST_CASE("a difference shows the first wrong active lane in hex and as numbers") {
  const golden::Datapaths datapaths;
  isa::Operands in{};
  isa::Results out{};
  const auto text = [&](Operation operation, isa::LaneMask active) {
    const auto difference = lockstep::first_difference(datapaths, operation, active, in, out);
    return difference ? fmt::format("lane {}\n{}", difference->lane, difference->text) : "none";
  };
  in.sources[0][0][3] = in.sources[0][0][9] = in.sources[0][0][20] = 0x3fc00000;
  in.sources[1][0][9] = 0xc0800000;
  CHECK(text(Operation{Opcode::FADD}, ~8U) ==
        "lane 9\n"
        "  a          0x3fc00000  (1.5)\n"
        "  b          0xc0800000  (-4)\n"
        "  expected   0xc0200000  (-2.5)\n"
        "  actual     0x00000000  (0)\n");
  CHECK(text(Operation{Opcode::FADD}, 7) == "none");
  CHECK_THAT(text(Operation{Opcode::HADD2}, 8), mentions("0x3fc00000  (low 0, high 1.9375)"));
  CHECK_THAT(text(Operation{Opcode::IMIN, {.is_signed = 1}}, 1 << 9),
             mentions("0xc0800000  (-1065353216)"));

  // Only the outputs that the operation has count: here the high word, or the predicate.
  out.d[1][0] = 0x3ff00000;
  CHECK(text(Operation{Opcode::FADD}, 1) == "none");
  CHECK_THAT(text(Operation{Opcode::DADD}, 1), mentions("actual     0x3ff0000000000000  (1)"));
  in.p = 1;
  CHECK_THAT(text(Operation{Opcode::FSETP, {.compare = isa::Compare::kEq}}, 1),
             mentions("  p          1\n  expected P 1\n  actual P   0\n"));
}

}  // namespace
}  // namespace warpglass::units
