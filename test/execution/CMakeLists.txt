# mlir-runner loads this in place of malloc, free and the async runtime.
add_library(memlint-checking-allocator MODULE CheckingAllocator.cpp
            TaskRuntime.cpp)
target_compile_features(memlint-checking-allocator PRIVATE cxx_std_20)
set_target_properties(memlint-checking-allocator PROPERTIES
  PREFIX "" OUTPUT_NAME checking-allocator SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/execution)

# scripts/soak runs outside CTest, and needs the same mlir-opt and mlir-runner.
file(GENERATE OUTPUT llvm-tools.txt CONTENT "${LLVM_TOOLS_BINARY_DIR}")
