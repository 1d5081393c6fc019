add_subdirectory(planning)

add_library(MemlintAnalyses STATIC)
memlint_configure(MemlintAnalyses)
target_precompile_headers(MemlintAnalyses PRIVATE Precompiled.h)
target_link_libraries(MemlintAnalyses
  PUBLIC MemlintPlanning MLIR LLVM Threads::Threads)

add_subdirectory(syntax)
add_subdirectory(source)
add_subdirectory(buffers)
add_subdirectory(rules)
add_subdirectory(fixes)
add_subdirectory(engine)
add_subdirectory(ide)
