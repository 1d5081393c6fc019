# Settings that all of our targets share.

# One set of flags, so that every target can reuse one precompiled header.
function(memlint_configure target)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_include_directories(${target} SYSTEM PUBLIC
    ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  # A project that links us needs only the C++ that MLIR's headers need.
  target_compile_features(${target} PRIVATE cxx_std_20 INTERFACE cxx_std_17)
  target_compile_options(${target} PRIVATE
    -fPIC -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    # libstdc++ 12 trips this warning inside its own std::stable_sort.
    -Wno-deprecated-declarations)
  if(MEMLINT_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PUBLIC -fno-rtti)
  endif()
endfunction()
