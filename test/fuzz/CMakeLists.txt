# libFuzzer targets for the parsers that we wrote. scripts/fuzz builds them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(sources
  engine/SuppressionComment.cpp
  source/Assembly.cpp
  source/ExpectedErrors.cpp
  source/MappedText.cpp
  source/OpaqueOps.cpp
  source/OpaqueRewrite.cpp
  source/SourceText.cpp
  source/Text.cpp
  source/respelling/Differences.cpp
  source/respelling/OpEditor.cpp
  syntax/Bindings.cpp
  syntax/Dependencies.cpp
  syntax/Item.cpp
  syntax/Layout.cpp
  syntax/Lexer.cpp
  syntax/Logs.cpp
  syntax/OpText.cpp
  syntax/Scanner.cpp
  syntax/SourceFile.cpp
  syntax/Tree.cpp
  syntax/TreeBuilder.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/analyses/)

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
