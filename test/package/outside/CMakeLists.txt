# Another project's server, built from the installed package or from a git URL.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES C CXX)

if(MEMLINT_URL)
  include(FetchContent)
  FetchContent_Declare(mlir-memlint
    GIT_REPOSITORY ${MEMLINT_URL} GIT_TAG ${MEMLINT_COMMIT})
  FetchContent_MakeAvailable(mlir-memlint)
else()
  find_package(mlir-memlint 0.1 CONFIG REQUIRED)
endif()

add_executable(outside-memlint Main.cpp)
target_link_libraries(outside-memlint PRIVATE
  mlir-memlint::server mlir-memlint::passes)
