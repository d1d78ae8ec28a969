pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
warpglass_test(golden warpglass::benches warpglass::fitter PkgConfig::MPFR)
