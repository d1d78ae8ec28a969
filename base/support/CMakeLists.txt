find_package(Threads REQUIRED)
warpglass_library(support fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
