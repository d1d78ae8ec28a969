add_subdirectory(whole)
warpglass_library(sm_benches warpglass::whole_sm_bench)
