# For OpenSTA: the shortest clock period of cells.v, its critical path, and each cell's energy.
read_liberty cells.lib
read_verilog cells.v
link_design top
set_cmd_units -time ns

set clock_pins [all_registers -clock_pins]
set period 100
create_clock -name clock -period $period $clock_pins
set_input_delay -clock clock 0 [all_inputs]
set_output_delay -clock clock 0 [all_outputs]

# One step is enough, unless a path has only half of the period.
for {set step 0} {$step < 20 && abs([set slack [worst_slack]]) > 0.0005} {incr step} {
  if {$slack > $period} { set period 0; break } ;# there is no path
  set period [expr {$period - $slack}]
  create_clock -name clock -period $period $clock_pins
}
if {$period == 0 || abs([worst_slack]) <= 0.0005} { puts "period $period" }

report_checks -digits 4 > path.txt
set path [read [open path.txt]]
foreach line [split $path \n] {
  if {[regexp {(\S+) [v^] n(\d+) \(in\)} $line -> time net]} { puts "input $net $time" }
  if {[regexp {(\S+) [v^] u(\d+)/(\S+) } $line -> time cell pin]} { puts "pin $cell $pin $time" }
}
if {[regexp {Endpoint: u(\d+)} $path -> cell]} { puts "end $cell" }

# This version of OpenSTA takes only one activity for all nets. A cell's power is linear in it.
proc joules {cell} {
  return [expr {[lindex [sta::instance_power $cell [sta::cmd_corner]] 3] * $::period * 1e-9}]
}
set cells [get_cells *]
set_power_activity -global -activity 0
foreach cell $cells { lappend idle_joules [joules $cell] }
set_power_activity -global -activity 1
foreach cell $cells idle $idle_joules {
  puts "energy [string range [get_full_name $cell] 1 end] $idle [expr {[joules $cell] - $idle}]"
}
