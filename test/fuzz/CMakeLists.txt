# libFuzzer targets for the parsers that we wrote. scripts/fuzz builds them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(analyses ${PROJECT_SOURCE_DIR}/analyses)
file(GLOB sources CONFIGURE_DEPENDS ${analyses}/text/*.cpp
     ${analyses}/syntax/*.cpp)
foreach(name IN ITEMS Assembly Differences OpEditor OpaqueOps OpaqueRewrite)
  list(APPEND sources ${analyses}/parse/${name}.cpp)
endforeach()

add_library(MemlintSanitized STATIC EXCLUDE_FROM_ALL ${sources})
memlint_configure(MemlintSanitized)
target_compile_options(MemlintSanitized PUBLIC -O1 -gline-tables-only
                       ${sanitizers})
target_link_options(MemlintSanitized PUBLIC ${sanitizers})
target_link_libraries(MemlintSanitized PUBLIC LLVM)
# clang-tidy would otherwise check each of these files twice.
set_target_properties(MemlintSanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(memlint_add_fuzzer name source)
  add_executable(memlint-fuzz-${name} EXCLUDE_FROM_ALL ${source})
  memlint_configure(memlint-fuzz-${name})
  target_link_libraries(memlint-fuzz-${name} PRIVATE MemlintSanitized)
endfunction()

memlint_add_fuzzer(sections Sections.cpp)
memlint_add_fuzzer(statements Statements.cpp)
memlint_add_fuzzer(opaque-ops OpaqueOps.cpp)
memlint_add_fuzzer(suppressions Suppressions.cpp)
