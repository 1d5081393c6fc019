cmake_minimum_required(VERSION 3.25)
project(mlir-memlint VERSION 0.1.0 LANGUAGES C CXX)

option(MEMLINT_BUILD_TESTS "Build the tests and benchmarks"
       ${PROJECT_IS_TOP_LEVEL})
option(MEMLINT_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Layers.cmake)

add_subdirectory(analyses)
add_subdirectory(server)
add_library(mlir-memlint::server ALIAS MemlintServer)
add_library(mlir-memlint::passes ALIAS memlint-passes)

if(PROJECT_IS_TOP_LEVEL AND TARGET mlir-memlint)
  include(cmake/Install.cmake)
  include(cmake/Standalone.cmake)
endif()

if(MEMLINT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
  if(EXISTS ${PROJECT_SOURCE_DIR}/benchmarks/CMakeLists.txt)
    add_subdirectory(benchmarks)
  endif()
endif()
