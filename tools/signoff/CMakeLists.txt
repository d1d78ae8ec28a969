warpglass_library(signoff warpglass::sm_benches warpglass::chip warpglass::synthesis)
warpglass_share(${PROJECT_SOURCE_DIR}/tb/formal formal)
warpglass_share(equivalent signoff)
