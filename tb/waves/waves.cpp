#include "tb/waves/waves.h"

#include <algorithm>
#include <bitset>
#include <cstdio>
#include <deque>
#include <utility>

#include "base/isa/instruction.h"
#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/outputs.h"
#include "tb/waves/fst_writer.h"
#include "tb/waves/save_file.h"

namespace warpglass::units {
namespace {

constexpr std::uint64_t kCyclesBeforeFailure = 100;
constexpr std::uint64_t kCyclesOfSlack = 8;  // by which set_cycle() may step back

std::filesystem::path save_file_of(std::filesystem::path waves) {
  if (waves.extension() == ".fst") waves.replace_extension();
  return waves += ".gtkw";
}

std::string describe(const Origin& origin) {
  return fmt::format("w{}: {}", origin.warp, isa::to_string(*origin.instruction));
}

}  // namespace

// Signals of the file, with the values that were last written for them.
class Waves::Tracks {
 public:
  void declare(Waves& waves, const std::string& name, unsigned bits) {
    signals_.push_back(waves.declare(name, bits));
    values_.emplace_back();
  }

  void update(FstWriter& fst, std::uint64_t time, std::size_t track, const std::string& value) {
    if (values_[track] != value) fst.change(time, signals_[track], values_[track] = value);
  }

 private:
  std::vector<std::size_t> signals_;
  std::vector<std::string> values_;
};

// In each cycle, the inputs arrive with the clock low, and the edge comes half way through.
class Waves::RecordedModule final : public Module {
 public:
  RecordedModule(Waves& waves, std::unique_ptr<Module> module, const RecordedInstance& instance)
      : waves_(waves), module_(std::move(module)) {
    for (const auto& [name, value] : module_->probe()) {
      const EnumNames* names = instance.outline.role_of(name).names;
      enumerations_.push_back(names != nullptr ? *names : EnumNames());
      tracks_.declare(waves_, instance.name + '.' + name, names != nullptr ? 0 : value.size());
    }
    waves_.modules_.push_back(this);
  }
  ~RecordedModule() override { std::erase(waves_.modules_, this); }

  const std::string& name() const override { return module_->name(); }
  Port input(std::string_view port, unsigned bits) override { return module_->input(port, bits); }
  Port output(std::string_view port, unsigned bits) override { return module_->output(port, bits); }
  void require_all_inputs_driven() const override { module_->require_all_inputs_driven(); }
  void settle() override { module_->settle(); }
  const std::vector<Signal>& probe() override { return module_->probe(); }

  void tick() override {
    if (!waves_.in_window()) return module_->tick();
    module_->settle();
    sample(waves_.time());
    module_->tick();
    sample(waves_.edge_time());
  }

  void sample(std::uint64_t time) {
    const std::vector<Signal>& signals = module_->probe();
    for (std::size_t i = 0; i < signals.size(); ++i) {
      const std::string& value = signals[i].value;
      const EnumNames& names = enumerations_[i];
      tracks_.update(*waves_.fst_, time, i, names.empty() ? value : name_of(value, names));
    }
  }

 private:
  Waves& waves_;
  std::unique_ptr<Module> module_;
  std::vector<EnumNames> enumerations_;  // for each signal; one that has any is recorded as text
  Tracks tracks_;
};

// Adds, as text, the instruction that is at the unit's inputs and the one in each stage.
class Waves::RecordedUnit final : public ExecutionUnit {
 public:
  RecordedUnit(Waves& waves, std::unique_ptr<ExecutionUnit> unit, const std::string& instance)
      : waves_(waves), unit_(std::move(unit)), stages_(unit_->depth()) {
    tracks_.declare(waves_, instance + ".instruction", 0);
    for (unsigned stage = 1; stage <= stages_.size(); ++stage) {
      tracks_.declare(waves_, fmt::format("{}.s{}_instruction", instance, stage), 0);
    }
  }

  unsigned depth() const override { return unit_->depth(); }
  unsigned beats(isa::Operation operation) const override { return unit_->beats(operation); }
  Module* module() override { return unit_->module(); }

  void start(Job& job) override {
    unit_->start(job);
    if (!waves_.fst_) return;
    entering_ =
        job.origin.instruction != nullptr ? describe(job.origin) : isa::to_string(job.operation);
    beats_left_ = std::min(beats(job.operation), job.beat_limit);
  }

  Exit clock() override {
    stages_.pop_back();
    stages_.push_front(beats_left_ != 0 ? entering_ : "");
    if (beats_left_ != 0) --beats_left_;
    if (waves_.in_window()) {
      tracks_.update(*waves_.fst_, waves_.time(), 0, stages_.front());
      for (std::size_t i = 0; i < stages_.size(); ++i) {
        tracks_.update(*waves_.fst_, waves_.edge_time(), i + 1, stages_[i]);
      }
    }
    return unit_->clock();
  }

 private:
  Waves& waves_;
  std::unique_ptr<ExecutionUnit> unit_;
  Tracks tracks_;
  std::string entering_;
  unsigned beats_left_ = 0;
  std::deque<std::string> stages_;
};

void claim_outputs(const WaveOptions& options) {
  if (options.file.empty()) return;
  claim_output(options.file, "--waves");
  claim_output(save_file_of(options.file), "the layout of --waves,");
}

std::string wave_options_for_failure(std::uint64_t cycle) {
  return fmt::format("--waves failure.fst --waves-from {} --waves-cycles {}",
                     cycle - std::min(cycle, kCyclesBeforeFailure), 2 * kCyclesBeforeFailure);
}

Waves::Waves(const WaveOptions& options)
    : options_(options),
      fst_(std::make_unique<FstWriter>(options.file)),
      cycle_signal_(fst_->declare({"cycle", 64})) {
  options_.file = absolute(options_.file);  // the user's program may change its folder
}

Waves::~Waves() {
  try {
    finish();
  } catch (const Error& error) {
    std::fprintf(stderr, "warpglass: %s\n", error.what());
  }
}

void Waves::begin_chip(std::uint64_t cycle) {
  first_cycle_ = cycle_ = cycle;
  taken_.clear();
}

std::size_t Waves::declare(const std::string& name, unsigned bits) {
  const auto [entry, is_new] = signals_.try_emplace(name);
  if (is_new) entry->second = fst_->declare({name, bits});
  return entry->second;
}

bool Waves::covers(const std::string& instance) const {
  return options_.scope.empty() || instance.starts_with(options_.scope + '.');
}

std::unique_ptr<Module> Waves::record(std::unique_ptr<Module> module, const std::string& instance,
                                      const SourceList& sources, const std::string& top) {
  if (!fst_ || !taken_.insert(instance).second) return module;
  auto known = std::ranges::find(instances_, instance, &RecordedInstance::name);
  if (known == instances_.end()) known = instances_.insert(known, {instance, {sources, top}});
  return std::make_unique<RecordedModule>(*this, std::move(module), *known);
}

std::unique_ptr<ExecutionUnit> Waves::record(std::unique_ptr<ExecutionUnit> unit,
                                             const std::string& instance) {
  if (!fst_ || dynamic_cast<RecordedModule*>(unit->module()) == nullptr) return unit;
  return std::make_unique<RecordedUnit>(*this, std::move(unit), instance);
}

std::size_t Waves::add_track(const std::string& name) { return fst_ ? declare(name, 0) : 0; }

void Waves::show(std::size_t track, const Origin& origin, unsigned cycles) {
  if (!in_window()) return;
  fst_->change(time(), track, describe(origin));
  fst_->change((cycle_ + cycles) * options_.cycle_ps, track, "");
}

bool Waves::in_window() {
  if (!fst_ || cycle_ < options_.from) return false;
  if (!opened_) {
    opened_ = cycle_;
    // An idle instance is not clocked, but has a state to show.
    for (RecordedModule* module : modules_) module->sample(std::max<std::uint64_t>(time(), 1) - 1);
  }
  if (cycle_ >= *opened_ && cycle_ - *opened_ >= options_.cycles) {
    finish();
    return false;
  }
  if (std::exchange(shown_cycle_, cycle_) != cycle_) {
    fst_->flush_before((cycle_ - std::min(cycle_, kCyclesOfSlack)) * options_.cycle_ps);
    fst_->change(time(), cycle_signal_, std::bitset<64>(cycle_).to_string());
    end_ = std::max(end_, cycle_ + 1);
  }
  return true;
}

void Waves::finish() {
  const std::unique_ptr<FstWriter> fst = std::move(fst_);
  if (!fst) return;
  if (!opened_) {
    std::fprintf(stderr, "warpglass: %s is empty: nothing that it records ran from cycle %s on\n",
                 options_.file.c_str(), std::to_string(options_.from).c_str());
  }
  fst->change(end_ * options_.cycle_ps, cycle_signal_, std::bitset<64>(end_).to_string());
  fst->close();
  write_file(save_file_of(options_.file),
             gtkwave_save_file(options_.file, fst->signals(), instances_,
                               opened_.value_or(0) * options_.cycle_ps, options_.cycle_ps));
}

}  // namespace warpglass::units
