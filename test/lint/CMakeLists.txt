# What clang-tidy reads besides the sources: the precompiled headers, and a
# plugin that makes it faster. Without clang's headers it runs with no plugin.
add_custom_target(memlint-lint-inputs)
add_dependencies(memlint-lint-inputs memlint-unit-tests)

find_path(MEMLINT_CLANG_INCLUDE_DIR clang/Frontend/FrontendPluginRegistry.h
          PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(MEMLINT_CLANG_INCLUDE_DIR)
  add_library(MemlintTidyScope MODULE EXCLUDE_FROM_ALL TidyScope.cpp)
  memlint_configure_test(MemlintTidyScope)
  add_dependencies(memlint-lint-inputs MemlintTidyScope)
endif()
