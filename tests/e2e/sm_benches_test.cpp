// The benches of the SM and of its blocks pass, and each can fail.
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "base/support/text.h"
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

struct BlockFault {
  const char *bench, *file, *right, *wrong;
};

constexpr std::array<BlockFault, 12> kBlockFaults = {{
    {"block_manager", "launch/block_manager.sv", "rows_t'(launch_q.registers)",
     "rows_t'(launch_q.registers) - rows_t'(2)"},
    {"front_end", "front/instruction_decoder.sv",
     "context_i.register_base + register_t'(field.index)",
     "context_i.register_base | register_t'(field.index)"},
    {"operand_stage", "operands/operand_filler.sv", "{WarpSize{high}}", "{WarpSize{low}}"},
    {"execute_stage", "execute/result_queue.sv", "oldest.rows[Words-1]", "oldest.rows[0]"},
    {"branch_unit", "control/simt_stack.sv", "pop ? top_token.below : state.scope", "state.scope"},
    {"barrier_unit", "control/barrier_votes.sv", "{any_against_q[warp_i], in_favour_q[warp_i]}",
     "{!any_against_q[warp_i], in_favour_q[warp_i]}"},
    {"shuffle_unit", "control/shuffle_unit.sv", "ballot == partners", "ballot != '0"},
    {"special_unit", "control/special_unit.sv", "word_t'(s4_ids_q[l])",
     "word_t'(s4_ids_q[l]) ^ word_t'(l == 7)"},
    {"load_store_unit", "load_store/load_assembler.sv", "part_o.written[word] | lanes", "lanes"},
    {"coalescer", "load_store/coalescer.sv", "(difference & ~address_t'(ignored_i)) == '0",
     "(difference & ~address_t'(ignored_i)) >> 8 == '0"},
    {"shared_bank_arbiter", "load_store/shared_bank_arbiter.sv", "waiting_i & wins", "waiting_i"},
    {"l1_cache", "l1/l1_controller.sv", "probe_i.found ? WayInvalidate : WayKeep", "WayKeep"},
}};

TEST_CASE("each block of the SM passes its bench, which hits every bin") {
  const std::string bench = GENERATE(from_range(kBlockFaults)).bench;
  const ProcessResult result = warpglass({"verify", bench});
  CAPTURE(bench, result.out, result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out + result.err,
             mentions("bins hit") && !mentions("missed") && !mentions("more slowly"));
}

// A table that is read at run time says which fault is on, so that the SM is built only once.
void plant_all(const std::filesystem::path& folder) {
  for (std::size_t number = 0; number < kBlockFaults.size(); ++number) {
    const auto& [bench, file, right, wrong] = kBlockFaults[number];
    std::string text = read_file(source_dir() / "rtl" / "sm" / file);
    REQUIRE_THAT(text, mentions(right));
    text = replace_all(text, right,
                       fmt::format("(planted[0] == {} ? ({}) : ({}))", number, wrong, right));
    text.insert(text.find("\n);\n") + 4,
                "logic [7:0] planted[1]; initial $readmemh(\"planted.hex\", planted);");
    write_file(folder / std::filesystem::path(file).filename(), text);
  }
}

TEST_CASE("a fault in each block is found by its bench, and by the whole SM's", "[.sm-faults]") {
  const TemporaryDir folder, saved;
  plant_all(folder.path());
  const auto verify = [&](const char* bench, std::size_t fault) {
    write_file(folder.path() / "planted.hex", fmt::format("{:x}\n", fault));
    const ProcessResult result =
        run_process({{install_dir() / "bin" / "warpglass", "verify", bench, "--rtl", folder.path()},
                     {},
                     saved.path()});
    INFO(result.out + result.err);
    CHECK(result.status == (fault < kBlockFaults.size() ? 4 : 0));
    return result.out;
  };
  verify("sm", kBlockFaults.size());
  for (std::size_t number = 0; number < kBlockFaults.size(); ++number) {
    CAPTURE(kBlockFaults[number].bench);
    CHECK_THAT(verify(kBlockFaults[number].bench, number), mentions("FAILED at cycle"));
    const std::string report = verify("sm", number);
    CHECK_THAT(report, (mentions(".sass:") && mentions(", lane ")) || mentions(".sv:"));
    CHECK_THAT(report, mentions("the small one:"));
    fmt::print("{}\n", report.substr(0, report.find("to reproduce")));
  }
}

}  // namespace
}  // namespace warpglass::testing
