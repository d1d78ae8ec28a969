warpglass_library(whole_sm_bench warpglass::benches warpglass::sass)
