# The host's instruction set, for the product and for the RTL that it verilates. x86-64-v3 (Haswell
# and later) has the bit counts and shifts that simulation lives on. It is no newer than that, so
# that one build serves a whole cluster.
include(CheckCXXSourceRuns)
check_cxx_source_runs([[
  int main() { return !__builtin_cpu_supports("x86-64-v3"); }]] WARPGLASS_HOST_IS_X86_64_V3)
if(WARPGLASS_HOST_IS_X86_64_V3)
  set(march x86-64-v3)
endif()
set(WARPGLASS_MARCH "${march}" CACHE STRING "The compiler's -march; empty for its default")

# A fused multiply-add would make a picture's bits depend on the host.
add_compile_options($<$<BOOL:${WARPGLASS_MARCH}>:-march=${WARPGLASS_MARCH}> -ffp-contract=off)
