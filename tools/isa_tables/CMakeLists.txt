add_executable(write_isa_tables main.cpp markdown.cpp systemverilog.cpp)
warpglass_compile_options(write_isa_tables)
target_compile_options(write_isa_tables PRIVATE -O0)
target_link_libraries(write_isa_tables PRIVATE warpglass::isa)

# The tables are committed, so only this target writes to the source tree.
add_custom_target(isa_tables COMMAND write_isa_tables ${PROJECT_SOURCE_DIR} VERBATIM)
