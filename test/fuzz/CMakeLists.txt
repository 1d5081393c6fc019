# libFuzzer targets for the parsers that we wrote. scripts/fuzz builds them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(sources
  engine/SuppressionComment.cpp
  source/Assembly.cpp
  source/Dependencies.cpp
  source/ExpectedErrors.cpp
  source/Layout.cpp
  source/Lexer.cpp
  source/MappedText.cpp
  source/OpaqueOps.cpp
  source/OpaqueRewrite.cpp
  source/Scanner.cpp
  source/SourceFile.cpp
  source/SourceText.cpp
  source/Text.cpp
  source/UpstreamDialects.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/analyses/)

add_library(MemlintSanitized STATIC EXCLUDE_FROM_ALL ${sources})
memlint_configure(MemlintSanitized)
target_compile_options(MemlintSanitized PUBLIC -O1 -gline-tables-only
                       ${sanitizers})
target_link_options(MemlintSanitized PUBLIC ${sanitizers})
target_link_libraries(MemlintSanitized PUBLIC MLIR LLVM)
# clang-tidy would otherwise check each of these files twice.
set_target_properties(MemlintSanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(memlint_add_fuzzer name source)
  add_executable(memlint-fuzz-${name} EXCLUDE_FROM_ALL ${source})
  memlint_configure(memlint-fuzz-${name})
  target_link_libraries(memlint-fuzz-${name} PRIVATE MemlintSanitized)
endfunction()

memlint_add_fuzzer(sections Sections.cpp)
memlint_add_fuzzer(opaque-ops OpaqueOps.cpp)
memlint_add_fuzzer(suppressions Suppressions.cpp)
