# arena.py has mlir-runner load this in place of malloc and free.
add_library(memlint-counting-allocator MODULE EXCLUDE_FROM_ALL
  CountingAllocator.cpp)
set_target_properties(memlint-counting-allocator PROPERTIES
  PREFIX "" OUTPUT_NAME counting-allocator SUFFIX .so)
