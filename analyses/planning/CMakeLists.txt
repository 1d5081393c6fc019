add_library(MemlintPlanning STATIC
  BestFit.cpp
  FirstFit.cpp
  Optimizer.cpp
  Packing.cpp
  Problem.cpp
  Search.cpp
  Skyline.cpp
  Validation.cpp)
memlint_configure(MemlintPlanning)
