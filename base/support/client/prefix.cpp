// Compiled into each program that links warpglass::models. install_dir() then gives this folder.
extern "C" const char* warpglass_prefix() { return WARPGLASS_PREFIX; }
