# find_package(mlir-memlint) gives the library mlir-memlint::server.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/MLIR.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/mlir-memlint-targets.cmake)
