// The command line: each command's options, and the exit status of whatever it throws.
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/support/errors.h"
#include "base/support/signals.h"
#include "sw/report/compare.h"
#include "sw/report/run_report.h"
#include "tb/benches/operations.h"
#include "tools/claims/command.h"
#include "tools/cli/cc.h"
#include "tools/cli/disasm.h"
#include "tools/cli/eval.h"
#include "tools/cli/gpus.h"
#include "tools/cli/lint.h"
#include "tools/cli/mps.h"
#include "tools/cli/plugins.h"
#include "tools/cli/render.h"
#include "tools/cli/run.h"
#include "tools/cli/signoff.h"
#include "tools/cli/sweep.h"
#include "tools/cli/synth.h"
#include "tools/cli/verify.h"

namespace warpglass::cli {
namespace {

// The command that the user chose. It returns the exit status.
using Action = std::function<int()>;

// Adds a command that fills in a Request from its options, and then calls `function` with it.
template <typename Request>
std::pair<CLI::App&, Request&> add_command(CLI::App& app, Action& action, const std::string& name,
                                           const std::string& description,
                                           int (*function)(const Request&)) {
  auto request = std::make_shared<Request>();
  CLI::App* command = app.add_subcommand(name, description);
  command->callback([=, &action] { action = [=] { return function(*request); }; });
  return {*command, *request};
}

CLI::Option* add_set_option(CLI::App& command, std::vector<std::string>& settings) {
  return command.add_option("--set", settings, "Change one of the chip's keys")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* add_list_option(CLI::App& command, const char* name, std::vector<std::string>& items,
                             const std::string& type, const char* help) {
  return command.add_option(name, items, help)
      ->type_name(type + "[,...]")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_chip_options(CLI::App& command, std::string& gpu, std::vector<std::string>& settings) {
  command.add_option("--gpu", gpu, "A preset (see `warpglass gpus`) or a chip file")
      ->type_name("NAME|FILE.toml")
      ->default_str(gpu.empty() ? "gv100, or for the SM gf100" : gpu);
  add_set_option(command, settings);
}

void add_rtl_option(CLI::App& command, std::filesystem::path& folder) {
  command.add_option("--rtl", folder, "Its modules and packages replace the RTL's")
      ->type_name("DIR");
}

void add_approximate_option(CLI::App& command, unsigned& units) {
  const std::vector<std::string> all(isa::kUnitNames.begin(), isa::kUnitNames.end());
  command
      .add_option_function<std::vector<std::string>>(
          "--approximate",
          [&units](const std::vector<std::string>& names) {
            for (const std::string& name : names)
              units |= 1U << isa::mode(benches::unit_named(name));
          },
          "Count this unit's wrong results, and go on")
      ->check(CLI::IsMember(all))
      ->type_name("UNIT")
      ->allow_extra_args(false);
}

void add_memory_options(CLI::App& command, chip::Options& options) {
  command.add_option("--l2-trace", options.l2_trace, "Write a line for each access to the L2")
      ->type_name("FILE.csv");
  command
      .add_option_function<std::vector<std::string>>(
          "--plugin",
          [&options](const std::vector<std::string>& files) {
            for (const std::string& file : files) options.plugins.push_back(plugin_library(file));
          },
          "Add your own cache policy, DRAM scheduler or DRAM")
      ->type_name("FILE.cpp|FILE.so")
      ->allow_extra_args(false);
}

void add_preprocessor_options(CLI::App& command, std::vector<std::string>& include_dirs,
                              std::vector<std::string>& definitions) {
  command.add_option("-I", include_dirs, "Look for headers here")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("-D", definitions, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
}

// The last of each counts, so that a failure can print its own command with these added.
CLI::Option* add_wave_options(CLI::App& command, units::WaveOptions& waves) {
  CLI::Option* file =
      command.add_option("--waves", waves.file, "Write waves, and a GTKWave save file beside them")
          ->type_name("FILE.fst")
          ->take_last();
  command
      .add_option("--waves-from", waves.from, "Start them at the first activity from this cycle on")
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
      ->needs(file)
      ->take_last();
  command.add_option("--waves-cycles", waves.cycles, "End them after this many cycles")
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""))
      ->capture_default_str()
      ->needs(file)
      ->take_last();
  return file;
}

void add_watch_options(CLI::App& command, report::Watch& watch) {
  command.add_flag("--profile", watch.profile, "Add stalls and figures by line to the statistics")
      ->needs("--stats");
  command.add_option("--report", watch.page_file, "Write a page that shows what limits the run")
      ->type_name("FILE.html");
  command.add_option("--trace", watch.trace_file, "Write a pipeline trace for Perfetto")
      ->type_name("FILE.json[.gz]");
  command.add_option("--trace-sm", watch.sms, "The SMs in the trace; the page shows the first")
      ->type_name("N[,N...]")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--trace-from", watch.from, "Start the trace and the page's timeline here")
      ->type_name("CYCLE")
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
  command.add_option("--trace-cycles", watch.cycles, "End them after this many cycles")
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
}

void add_simulation_options(CLI::App& command, RunRequest& request) {
  chip::Options& options = request.options;
  add_chip_options(command, options.gpu, options.settings);
  const std::vector<std::string> engines(report::kEngineNames.begin(), report::kEngineNames.end());
  command
      .add_option_function<std::string>(
          "--engine",
          [&options, engines](const std::string& name) {
            options.engine = chip::Engine(std::ranges::find(engines, name) - engines.begin());
          },
          "The RTL (default), its C++ twins, or the golden simulator without timing")
      ->check(CLI::IsMember(engines));
  command.add_flag_callback(
      "--no-check", [&options] { options.check = false; },
      "Turn off the golden models' checks and the RTL's assertions");
  command.add_flag("--check-retirement", options.check_retirement,
                   "Also compare every retired instruction with the golden simulator");
  command
      .add_option("--rtl-sms", options.rtl_sms,
                  "Run the first N SMs as whole RTL, from fetch to the memory port")
      ->type_name("N|all")
      ->transform(
          CLI::Transformer(std::map<std::string, unsigned>{{"all", chip::kAllSms}}).description(""))
      ->take_last();
  command.add_option("--threads", options.threads, "Host threads that step the SMs")
      ->check(CLI::Range(1, 1024));
  command.add_option("--max-cycles", options.max_cycles, "Stop with a fault after this many")
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
  command.add_option("--stats", request.stats_file, "Write statistics")->type_name("FILE.json");
  add_rtl_option(command, options.rtl_dir);
  add_approximate_option(command, options.approximate_units);
  CLI::Option* waves = add_wave_options(command, options.waves);
  command.add_option("--waves-sm", options.waves_sm, "The SM that they show")
      ->capture_default_str()
      ->needs(waves)
      ->take_last();
  add_preprocessor_options(command, request.include_dirs, request.definitions);
}

// `debug` is `run` with a debugger.
void add_run(CLI::App& app, Action& action, const std::vector<std::string>& own_words,
             const std::vector<std::string>& program_arguments, bool debugs) {
  auto [command, request] =
      debugs ? add_command(app, action, "debug", "Step through a CUDA program's cycles", run)
             : add_command(app, action, "run", "Run a CUDA program", run);
  request.watch.debug = debugs;
  if (debugs) {
    command
        .add_option("-x,--script", request.watch.script, "Take commands from here, not the input")
        ->type_name("FILE");
  }
  add_simulation_options(command, request);
  command
      .add_option_function<std::vector<std::string>>(
          "--sanitize",
          [&options = request.options](const std::vector<std::string>& names) {
            options.checks = {.races = std::ranges::count(names, "races") != 0,
                              .uninitialised = std::ranges::count(names, "uninitialised") != 0};
          },
          "Also warn of races in shared memory, or of uninitialised reads that go unused")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"races", "uninitialised"}));
  add_list_option(command, "--fast-forward", request.options.launches.fast_forward, "LAUNCH",
                  "Run these on the functional engine: numbers from 1, ranges, or kernels' names");
  add_list_option(command, "--detail", request.options.launches.detail, "LAUNCH",
                  "Fast-forward all but these");
  add_watch_options(command, request.watch);
  add_memory_options(command, request.options);
  command.add_option("FILE", request.files, "CUDA sources, one executable, or one .sass file")
      ->required();
  command.footer("The program's own arguments follow `--`.");
  request.arguments = program_arguments;
  request.own_words = own_words;
}

void add_compare(CLI::App& app, Action& action) {
  auto [command, request] = add_command<report::Comparison>(
      app, action, "compare", "Set two runs' statistics side by side",
      [](const report::Comparison& files) {
        fmt::print("{}", report::compare(files));
        return 0;
      });
  command.add_option("A", request.a, "A file from --stats")->type_name("FILE.json")->required();
  command.add_option("B", request.b, "Another")->type_name("FILE.json")->required();
  command.add_flag("--all", request.all_rows, "Also show figures that are zero or the same");
}

void add_render(CLI::App& app, Action& action, const std::vector<std::string>& own_words) {
  auto [command, request] = add_command(app, action, "render", "Draw a model or a scene", render);
  const auto add = [&self = command](const char* name, auto& value, const char* type,
                                     const char* help) {
    return self.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
  };
  add("FILE", request.files, "FILE.obj|SCENE.toml", "What to draw")->expected(1)->required();
  add("-o,--output", request.output, "OUT.png|OUT.ppm", "The picture")->required();
  add("--size", request.size, "WxH", "In pixels; 640x480 unless the scene says otherwise");
  CLI::Option* msaa = add("--msaa", request.msaa, "1|2|4|8", "Samples a pixel");
  add("--csaa", request.csaa, "8|16|16q|32", "Coverage samples a pixel")->excludes(msaa);
  add("--projection", request.projection, "perspective|orthographic|none",
      "With none, positions are normalised device coordinates");
  add("--shader", request.shader, "lit|id", "With id, face n has the bytes of n as its colour");
  add("--cull", request.cull, "none|back|front", "The faces to drop; fronts run anticlockwise");
  command.add_flag("--wireframe", request.wireframe, "Draw the edges of triangles");
  add("--view", request.view, "overdraw|zcull|gpc", "Show how the picture was drawn");
  add("--dump", request.dumps, "TEXTURE=FILE", "Write a pass's target too, as .png, .ppm or .csv");
  add("--save-shaders", request.shader_dir, "DIR", "Write the generated fixed-function shaders");
  add_simulation_options(command, request);
  add_watch_options(command, request.watch);
  request.own_words = own_words;
}

void add_cc(CLI::App& app, Action& action, const std::vector<std::string>& words) {
  auto [command, request] = add_command(app, action, "cc", "Compile and link, as nvcc does", cc);
  request.words = words;
}

void add_mps(CLI::App& app, Action& action, const std::vector<std::string>& program_arguments) {
  auto [command, request] =
      add_command(app, action, "mps", "Run several CUDA programs on one chip", share_chip);
  command.add_option("--mode", request.mode, "How they share it; by default, as the chip did")
      ->check(CLI::IsMember({"time_slices", "pascal", "volta"}));
  command.add_option("--share", request.shares, "Of the SMs, for every program or for each")
      ->type_name("PERCENT[,PERCENT...]")
      ->envname("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 100));
  command.add_option("--copies", request.copies, "Run each program this many times over")
      ->check(CLI::Range(1, 256));
  add_simulation_options(command, request);
  command.add_option("PROGRAM", request.files, "A source or an executable; or \"FILE ARGS...\"")
      ->required();
  command.footer("Arguments for all the programs follow `--`.");
  request.arguments = program_arguments;
}

void add_eval(CLI::App& app, Action& action, const std::vector<std::string>& after_dashes) {
  auto [command, request] =
      add_command(app, action, "eval", "Evaluate one PTX instruction on the RTL", eval_command);
  add_chip_options(command, request.gpu, request.settings);
  command.add_option("--engine", request.engine, "The RTL (default), or its golden model")
      ->check(CLI::IsMember({"rtl", "golden"}));
  add_rtl_option(command, request.rtl_dir);
  command.add_flag("--explain", request.explain, "Show each stage, the exact result and the error");
  command.add_option("OP", request.op, "As in PTX, such as fma.rz.f32; or dot4.f32 or dot4.f16")
      ->required();
  // An operand such as -inf looks like an option, so the operands are whatever is left over.
  command.allow_extras()->parse_complete_callback(
      [&operands = request.operands, &self = command, after_dashes] {
        operands = self.remaining();
        operands.insert(operands.end(), after_dashes.begin(), after_dashes.end());
      });
  command.footer(
      "The operands follow OP: decimal numbers, or bit patterns in hexadecimal, either at full "
      "width\n"
      "or after 0x. Without any, each line of standard input is one case, all in hexadecimal.");
}

void add_verify(CLI::App& app, Action& action) {
  auto [command, request] =
      add_command(app, action, "verify", "Check the RTL against its golden models", verify);
  command.add_option(
      "UNIT", request.units,
      "int32, fp32, fp64, fp16, convert, sfu, tensor or dispatch; or a block: multiplier, adder, "
      "align_shifter, leading_zeros or magnitude_adder (default: all those); or sm, or one of its "
      "blocks: front_end, operand_stage, branch_unit, barrier_unit, load_store_unit or l1_cache");
  add_chip_options(command, request.gpu, request.settings);
  add_rtl_option(command, request.rtl_dir);
  add_approximate_option(command, request.approximate_units);
  CLI::Option* count = command.add_option("--count", request.count, "Cases for each unit")
                           ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
  command.add_option("--seed", request.seed, "Of the stimulus, and of state that has no reset")
      ->capture_default_str();
  command.add_option("--op", request.op, "Only this PTX instruction")->type_name("OP");
  CLI::Option* vectors =
      command
          .add_option("--vectors", request.vectors,
                      "Check this file's cases instead; for sm, a program in assembly")
          ->type_name("FILE")
          ->excludes(count);
  command
      .add_flag("--exhaustive", request.exhaustive,
                "Try every input of the one-operand FP32 and two-operand FP16 operations")
      ->excludes(count, vectors);
  command.add_flag("--json", request.json, "Report in JSON");
  command.add_option("--timeout", request.timeout_seconds, "Fail after this long, builds apart")
      ->type_name("SECONDS")
      ->check(CLI::Range(1e-3, 1e9).description(""));
  add_wave_options(command, request.waves);
}

void add_lint(CLI::App& app, Action& action) {
  auto [command, request] =
      add_command(app, action, "lint", "Show Verilator's warnings about the RTL", lint);
  command.add_option("UNIT", request.units, "As for verify (default: all)");
  add_chip_options(command, request.gpu, request.settings);
  add_rtl_option(command, request.rtl_dir);
}

void add_synth(CLI::App& app, Action& action) {
  auto [command, request] =
      add_command(app, action, "synth", "Synthesize the RTL: gates, ns, area and energy", synth);
  command.add_option("UNIT", request.names, "A unit, as for verify, or any module (default: all)");
  add_chip_options(command, request.gpu, request.settings);
  add_rtl_option(command, request.rtl_dir);
  command.add_option("--lanes", request.lanes, "Of a unit; for the tensor unit, cores")
      ->check(CLI::IsMember({1, 2, 4, 8, 16, 32}))
      ->capture_default_str();
  command
      .add_option("--fpga", request.fpga,
                  "The family whose cells are counted (default: xc7; ecp5 with --route)")
      ->check(CLI::IsMember({"xc7", "ecp5", "ice40", "none"}));
  command.add_flag("--route", request.route, "Place and route on that FPGA, for MHz");
  command
      .add_option("--liberty", request.liberty,
                  "The cells for ns, area and energy, or none (default: osu018)")
      ->type_name("FILE");
  command.add_flag("--no-check", request.no_check, "Do not compare the netlists with the source");
  command.add_flag("--json", request.json, "Print the figures as JSON");
  command.add_option("--netlist", request.netlist_dir, "Write the gates there, fit for --rtl")
      ->type_name("DIR");
}

void add_signoff(CLI::App& app, Action& action) {
  auto [prover, proofs] = add_command(app, action, "prove", "Prove properties of the RTL", prove);
  prover.add_option("PROOF", proofs.names,
                    "bits, fma, dispatch, dual_issue or bounded_wait (default: all)");
  add_rtl_option(prover, proofs.rtl_dir);

  const auto add_benches = [](CLI::App& command, SignoffRequest& request) {
    command.add_option("UNIT", request.names, "As for verify (default: all)");
    add_rtl_option(command, request.rtl_dir);
    command.add_option("--count", request.cases, "Cases for each bench")
        ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
  };
  auto [mutator, mutation] = add_command(
      app, action, "mutate", "Plant mistakes in the RTL, for the benches to find", mutate);
  add_benches(mutator, mutation);
  mutator.add_option("--mutants", mutation.mutants, "How many to try (default: 600)")
      ->check(CLI::Range(std::size_t{1}, kMostMutants));
  mutator.add_option("--only", mutation.only, "Try every mutant of this file or module")
      ->type_name("NAME")
      ->allow_extra_args(false);
  mutator.add_option("--seed", mutation.seed, "Picks them")->capture_default_str();
  mutator.add_flag("--all", mutation.lists_all, "List every mutant, not only the survivors");

  auto [counter, counts] = add_command(
      app, action, "coverage", "Count the RTL's lines and toggles under the benches", coverage);
  add_benches(counter, counts);
  counter.add_option("--seed", counts.seed, "Of the stimulus")->capture_default_str();
  counter.add_flag("--all", counts.lists_all, "List the bits that never toggled, too");
}

void add_sweep(CLI::App& app, Action& action, const std::vector<std::string>& program_arguments) {
  auto [command, request] =
      add_command(app, action, "sweep",
                  "Run or verify over a grid of chips, settings, seeds or RTL", sweep_command);
  CLI::Option* programs =
      command.add_option("PROGRAM", request.programs, "A CUDA source or an executable");
  CLI::Option* units =
      add_list_option(command, "--verify", request.units, "UNIT", "Run these benches, or all");
  command.add_option("-o,--output", request.output, "The results; the plot and records lie beside")
      ->type_name("FILE.csv");
  add_list_option(command, "--gpu", request.gpus, "NAME|FILE.toml", "The chips");
  add_set_option(command, request.settings)
      ->type_name("KEY=VALUE[,...]")
      ->description("The values of one of their keys");
  command.add_option("--rtl", request.rtl_dirs, "Folders of RTL, each used by itself")
      ->type_name("DIR");
  add_list_option(command, "--seeds", request.seeds, "N|N-M", "For --verify")->needs(units);

  const auto pass_on = [&self = command](const std::string& name, std::vector<std::string>& to) {
    return self.add_option_function<std::string>(
        name, [name, &to](const std::string& value) { to.push_back(name + "=" + value); },
        "As for one run or verification");
  };
  const CLI::Validator positive = CLI::Range(std::int64_t{1}, INT64_MAX).description("");
  pass_on("--engine", request.run_options)->check(CLI::IsMember({"rtl", "model", "functional"}));
  pass_on("--max-cycles", request.run_options)->type_name("N")->check(positive);
  command.add_option("--plugin", request.plugins, "As for one run")
      ->type_name("FILE.cpp|FILE.so")
      ->allow_extra_args(false);
  pass_on("--count", request.verify_options)->type_name("N")->check(positive)->needs(units);
  pass_on("--op", request.verify_options)->type_name("OP")->needs(units);
  add_preprocessor_options(command, request.include_dirs, request.definitions);

  command.add_option("--timeout", request.timeout_seconds, "End each run after this long")
      ->type_name("SECONDS")
      ->check(CLI::Range(1e-3, 1e9).description(""))
      ->capture_default_str();
  command.add_option("-j,--jobs", request.at_once, "Runs at a time (default: one for each core)")
      ->check(CLI::Range(1, 100'000));
  command.add_option("--plot", request.metric, "The column to plot")->type_name("COLUMN");
  CLI::Option* slurm = command.add_flag("--slurm", request.slurm, "Submit the runs as a job array");
  command.add_option("--sbatch", request.sbatch_options, "For sbatch, as in --sbatch=--time=10")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
  command.add_option("--task", request.task_plan)->group("")->excludes(programs, units);
  command.footer("Arguments for all the programs follow `--`.");
  request.arguments = program_arguments;
}

void add_disasm(CLI::App& app, Action& action) {
  auto [command, request] =
      add_command(app, action, "disasm", "Show the machine code of each kernel", disasm);
  add_chip_options(command, request.options.gpu, request.options.settings);
  add_preprocessor_options(command, request.include_dirs, request.definitions);
  command.add_option("FILE", request.file, "CUDA source, PTX or shader assembly")->required();
}

void add_gpus(CLI::App& app, Action& action) {
  auto [command, request] =
      add_command(app, action, "gpus", "List the chips, or every key of one", gpus);
  CLI::Option* gpu = command.add_option("GPU", request.gpu, "A preset or a chip file");
  add_set_option(command, request.settings)->needs(gpu);
}

void add_figures(CLI::App& app, Action& action, const std::string& name,
                 const std::string& description, const std::string& table, const std::string& id) {
  auto [command, request] = add_command(app, action, name, description, claims::measure_table);
  request.table = claims::table_file(table);
  command.add_option(id, request.ids, "Only these (default: all)");
  add_set_option(command, request.settings);
  command.add_flag("--commands", request.shows_commands, "Show how each figure is measured");
  command.add_flag("--json", request.json, "Report in JSON");
  command.add_option("--table", request.table, "Measure a table of your own")
      ->type_name("FILE.toml");
}

// Where the words begin that are not this program's to parse: those after the `--` of `run` or
// `eval`, and all of `cc`'s. Returns the end of ours, and the start of theirs.
std::pair<char**, char**> split_off_foreign_words(std::span<char*> argv) {
  char** const end = argv.data() + argv.size();
  const auto is = [&](std::size_t i, std::string_view word) {
    return i < argv.size() && argv[i] == word;
  };
  if (is(1, "cc")) return {argv.data() + 2, argv.data() + 2};
  char** const dashes =
      is(1, "run") || is(1, "debug") || is(1, "mps") || is(1, "eval") || is(1, "sweep")
          ? std::find(argv.data(), end, std::string_view("--"))
          : end;
  return {dashes, dashes == end ? end : dashes + 1};
}

int dispatch(int argc, char** argv) {
  CLI::App app("An NVIDIA-style GPU that you can read, change and verify", "warpglass");
  app.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
  app.require_subcommand(0, 1);
  Action action = [&app] {
    std::fputs(app.help().c_str(), stderr);
    return static_cast<int>(ExitStatus::kBadInput);
  };
  const auto [ours_end, theirs] = split_off_foreign_words({argv, argv + argc});
  const std::vector<std::string> foreign_words(theirs, argv + argc);
  add_run(app, action, {argv, ours_end}, foreign_words, false);
  // Declaring the other commands takes as long as all else that a run does before its program
  // starts.
  if (argc < 2 || std::string_view(argv[1]) != "run") {
    add_run(app, action, {argv, ours_end}, foreign_words, true);
    add_compare(app, action);
    add_render(app, action, {argv, ours_end});
    add_cc(app, action, foreign_words);
    add_mps(app, action, foreign_words);
    add_eval(app, action, foreign_words);
    add_verify(app, action);
    add_lint(app, action);
    add_synth(app, action);
    add_signoff(app, action);
    add_sweep(app, action, foreign_words);
    add_disasm(app, action);
    add_gpus(app, action);
    add_figures(app, action, "claims", "Measure what was published about the chips", "claims",
                "NUMBER");
    add_figures(app, action, "accuracy", "Measure latencies and bandwidths against silicon's",
                "silicon", "GPU");
  }
  try {
    app.parse(int(ours_end - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitStatus::kBadInput);
  }
  return action();
}

int complain(const std::string& message, ExitStatus status = ExitStatus::kBadInput) {
  std::fprintf(stderr, "warpglass: %s\n", message.c_str());
  return static_cast<int>(status);
}

int status_of(int argc, char** argv) try {
  // Makefiles find it under this name in the toolkit's folder.
  if (std::filesystem::path(argv[0]).filename() == "nvcc") return cc({{argv + 1, argv + argc}});
  return dispatch(argc, argv);
} catch (const Error& error) {
  return complain(error.what(), error.status());
} catch (const std::system_error& error) {
  return complain(error.what());
} catch (const std::bad_alloc&) {
  return complain("the host is out of memory");
}

}  // namespace
}  // namespace warpglass::cli

int main(int argc, char** argv) {
  warpglass::end_on_signals();
  int status = warpglass::cli::status_of(argc, argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    const int failed = warpglass::cli::complain("standard output is incomplete: a write failed");
    if (status == 0) status = failed;
  }
  if (warpglass::ending_signal() != 0) warpglass::die_of_signal();
  return status;
}
