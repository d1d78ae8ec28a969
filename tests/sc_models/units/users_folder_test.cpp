// Which of a user's files take part, and what they may do. Nothing here is compiled.
#include <algorithm>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/units/library.h"
#include "tb/loader/diagnostics.h"
#include "tb/loader/guard.h"
#include "tb/loader/lane_depth.h"
#include "tb/loader/module_factory.h"
#include "tests/testing.h"

namespace warpglass::units {
namespace {

using testing::mentions;

struct UsersFolder {
  UsersFolder() { create_directory(path); }

  std::string add(const std::string& name, const std::string& text) const {
    create_directories((path / name).parent_path());
    write_file(path / name, text);
    return path / name;
  }

  // Of the user's, in a design.
  std::vector<std::string> files_in(const std::string& top) const {
    const SourceTree tree(path);
    std::vector<std::string> files;
    for (const Source* source : tree.used_by(top)) {
      if (source->in_users_folder) files.push_back(source->path);
    }
    return files;
  }

  std::string warnings(const Design& design) const {
    Library library({.rtl_dir = path});
    std::string all;
    for (const Warning& warning : library.rtl().lint(design)) all += warning.text + '\n';
    return all;
  }

  // For a module of this text, on the file's second line.
  std::string warnings_for(const std::string& body) const {
    add("delay_line.sv", "module delay_line;\n" + body + "\nendmodule\n");
    return warnings({"delay_line"});
  }

  TemporaryDir scratch;
  std::filesystem::path path = scratch.path() / "mine";
};

std::string projects_text(const std::string& file) {
  return read_file(testing::source_dir() / "rtl" / file);
}

TEST_CASE("a file replaces what it declares, whatever its name") {
  for (const char* name :
       {"fp_fma.v", "FP_FMA.SV", "fp_fma (1).sv", "old/-$HOME.sv", "fma.svh", "delay_line.sv"}) {
    CAPTURE(name);
    const UsersFolder folder;
    const std::string file = folder.add(name, "// Mine\n" + projects_text("core/fp_fma.sv"));
    folder.add("int32_unit.sv", projects_text("core/int32_unit.sv"));
    CHECK(folder.files_in("fp32_unit") == std::vector{file});
    CHECK(folder.warnings(unit_design(isa::Unit::kFp16, 1)).empty());
  }
}

TEST_CASE("one file may replace several modules, and is part only of their designs") {
  const UsersFolder folder;
  const std::string both = folder.add(
      "all.sv", projects_text("core/convert_lane.sv") + projects_text("core/int32_lane.sv"));
  folder.add("bench.sv", "module bench; endmodule module computing; endmodule");
  folder.add("bench2.sv", "module bench; endmodule");
  CHECK(folder.files_in("int32_unit") == std::vector{both});
  CHECK(folder.files_in("convert_unit") == std::vector{both});
  CHECK(folder.files_in("fp32_unit").empty());  // though it has a wire named `computing`
}

TEST_CASE("a copy with other line ends is still a mere copy") {
  std::string text = "\xef\xbb\xbf";
  for (const char letter : projects_text("dispatch/warp_policy.sv")) {
    text += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  }
  const UsersFolder folder;
  folder.add("Policy.sv", text);
  CHECK_FALSE(SourceTree(folder.path).is_users("warp_policy"));
}

TEST_CASE("a file that was meant to take part is never passed over") {
  const UsersFolder folder;
  const std::string first = folder.add("int32_unit.sv", projects_text("core/int32_unit.sv"));
  const std::string second = folder.add("int32_unit (1).sv", "module int32_unit; endmodule");
  CHECK_THROWS_WITH(SourceTree(folder.path),
                    mentions(first) && mentions(second) && mentions("is declared here and at"));

  write_file(second, "module Fp_Fma; endmodule");
  CHECK_THROWS_WITH(SourceTree(folder.path),
                    mentions(second + ":1") && mentions("spell it fp_fma"));

  write_file(second, "");
  folder.add("FP_FMA.v", "module fpfma; endmodule");
  CHECK_THROWS_WITH(SourceTree(folder.path), mentions("must declare fp_fma"));
}

TEST_CASE("a module that two used files declare is refused, even through a macro") {
  const UsersFolder folder;
  folder.add("a.sv", "module part; endmodule");
  folder.add("b.sv", "`define PART part\nmodule `PART; endmodule module other; endmodule");
  CHECK_THROWS_WITH(folder.warnings_for("part u_part(); other u_other();"),
                    mentions("b.sv:2: part is declared here and at"));
}

TEST_CASE("RTL cannot read a file outside its folder") {
  const UsersFolder folder;
  const std::string outside = folder.scratch.path() / "outside.sv";
  write_file(outside, "hidden_words `here\n");
  CHECK_THROWS_WITH(folder.warnings_for("`define D(x) `x\n`D(include) \"" + outside + '"'),
                    mentions("is not allowed") && !mentions("hidden_words"));
  CHECK_THROWS_WITH(folder.warnings_for('\\' + outside + " u_outside();"),
                    mentions("is not allowed") && !mentions("hidden_words"));

  const std::string table = folder.add("tables/rom.hex", "00\n");
  create_symlink(std::filesystem::path(outside), folder.path / "link.hex");
  const SourceTree tree(folder.path);
  CHECK(tree.memory_file("tables/rom.hex") == table);
  CHECK(tree.memory_file(table) == table);
  for (const std::string name : {outside.c_str(), "../outside.sv", "link.hex", "absent.hex", ""}) {
    CHECK_THROWS_AS(tree.memory_file(name), InputError);
  }

  std::filesystem::create_symlink(outside, folder.path / "link.sv");
  CHECK_THROWS_WITH(SourceTree(folder.path),
                    mentions("link.sv: this link leads to no file inside"));
}

TEST_CASE("only the system tasks on the list are allowed") {
  const UsersFolder folder;
  for (const auto& [code, word] : std::vector<std::pair<std::string, std::string>>{
           {"import\n`line 9 \"x.sv\" 0\n\"DPI-C\" function int getpid();", "DPI"},
           {"import (* a *) \"DPI-C\" function int getpid();", "DPI"},
           {"initial #1$system(\"true\");", "$system"},
           {"initial $assertoff;", "$assertoff"},
           {"initial $fseek(3, 0, 0);", "$fseek"}}) {
    CHECK_THROWS_WITH(folder.warnings_for(code),
                      mentions("delay_line.sv:2: " + word + " is not allowed"));
  }
  CHECK(folder
            .warnings_for("import isa_pkg::*; int a$b = $clog2($bits(op_e)), q[$];\n"
                          "initial $display(\"$system %s\", $sformatf(\"%d\", $countones(a$b)));")
            .empty());
}

TEST_CASE("what Verilator read and wrote is checked as well") {
  const SourceTree tree({});
  const SourceList sources = tree.used_by("delay_line");
  CHECK_NOTHROW(guard_files_read("V.d : /usr/bin/verilator_bin delay_line.sv \n", sources));
  CHECK_THROWS_WITH(guard_files_read("V.d : a/delay_line.sv delay_line.sv \n", sources),
                    mentions("read a/delay_line.sv"));

  CHECK_THROWS_WITH(guard_generated("(void)VL_SYSTEM_IW(1, command);", sources),
                    mentions("uses $system, which is not allowed"));
}

TEST_CASE("lint names the line of a latch, a narrow register and a mistyped wire") {
  const UsersFolder folder;
  const std::string warnings = folder.warnings_for(
      "logic [7:0] a = 0; logic [3:0] narrow; logic held, result;\n"
      "always_comb if (a[0]) held = result;\n"
      "always_comb narrow = a;\n"
      "assign reslt = held; initial $display(narrow, reslt);");
  const std::string file = folder.path / "delay_line.sv";
  CHECK_THAT(warnings, mentions(file + ":3:1: LATCH") && mentions(file + ":4:20: WIDTH") &&
                           mentions(file + ":5:8: IMPLICIT") && mentions("UNDRIVEN"));
}

TEST_CASE("every unit can be fitted to the depth of a user's lane") {
  for (const auto& [top, lane] :
       std::vector<std::pair<std::string, std::string>>{{"int32_unit", "int32_lane"},
                                                        {"fp64_unit", "fp_fma"},
                                                        {"convert_unit", "convert_lane"},
                                                        {"sfu_unit", "sfu_lane"},
                                                        {"tensor_unit", "tensor_dot4"}}) {
    CAPTURE(top);
    const UsersFolder folder;
    folder.add("lane.sv", "module " + lane + "; endmodule");
    SourceTree tree(folder.path);
    const SourceList sources = tree.used_by(top);
    CHECK(has_depth_to_fit(sources));
    CHECK(with_depth_changed(sources, -1, tree) != sources);
    CHECK_THROWS_WITH(with_depth_changed(sources, -6, tree), mentions("needs a register"));
  }
}

TEST_CASE("a narrow lane is refused in the user's own datapath too") {
  const UsersFolder folder;
  folder.add("fp_datapath.sv", "// Mine\n" + projects_text("core/fp_datapath.sv"));
  const std::string lane =
      folder.add("fma.sv",
                 "module fp_fma #(parameter int ExpBits = 8, FracBits = 23) (\n"
                 "  input logic clk_i, rst_ni, valid_i, input logic [7:0] op_i,\n"
                 "  input logic [31:0] mods_i, a_i, b_i, c_i,\n"
                 "  output logic valid_o, output logic [31:0] d_o);\n"
                 "  assign {valid_o, d_o} = {valid_i, a_i};\n"
                 "endmodule\n");
  CHECK(folder.warnings(unit_design(isa::Unit::kFp32, 1)).empty());
  CHECK_THROWS_WITH(folder.warnings(unit_design(isa::Unit::kFp64, 1)),
                    mentions(lane + ":3: fp_fma does not fit its place"));
}

}  // namespace
}  // namespace warpglass::units
