add_library(MemlintPlanning STATIC
  BestFit.cpp
  FirstFit.cpp
  Packing.cpp
  Problem.cpp
  Validation.cpp)
memlint_configure(MemlintPlanning)
