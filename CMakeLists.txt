cmake_minimum_required(VERSION 3.25)
project(mlir-memlint VERSION 0.1.0 LANGUAGES C CXX)

option(MEMLINT_BUILD_TESTS "Build the tests and benchmarks"
       ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(analyses)
add_subdirectory(server)

if(MEMLINT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
