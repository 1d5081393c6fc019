# A dialect of our own, once as a plugin and once built into the tool.
add_library(PoolDialect OBJECT PoolDialect.cpp)
memlint_configure_test(PoolDialect)

add_library(PoolPlugin MODULE $<TARGET_OBJECTS:PoolDialect>)
target_link_libraries(PoolPlugin PRIVATE MLIR LLVM)
set_target_properties(PoolPlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_executable(pool-memlint PoolMemlint.cpp)
memlint_configure_test(pool-memlint)
target_link_libraries(pool-memlint PRIVATE PoolDialect MemlintServer)

add_executable(pool-opt PoolOpt.cpp)
memlint_configure_test(pool-opt)
target_link_libraries(pool-opt PRIVATE PoolDialect mlir-memlint::passes)
