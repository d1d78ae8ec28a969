warpglass_test(isa warpglass::isa)

set(test "isa: The packages and the manual are as the table of opcodes says")
add_test(NAME ${test} COMMAND write_isa_tables ${PROJECT_SOURCE_DIR} --check)
set_tests_properties(${test} PROPERTIES LABELS isa)

set(test "isa: The decoder's package lints clean by itself")
add_test(NAME ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/rtl
         COMMAND verilator --lint-only -Wall verilator.vlt common/isa_pkg.sv sm/decode_pkg.sv)
set_tests_properties(${test} PROPERTIES LABELS isa)
