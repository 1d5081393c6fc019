# The tool that we ship: the same libraries, linked again with MLIR, LLVM and
# the C++ library inside.

# Debian's CMake targets for MLIR's parts all lead back to libLLVM.so, so name
# the archives themselves. The linker takes only what is used.
file(GLOB llvm_archives
     ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)

# LLVM's compression libraries stay shared: every distribution has them.
foreach(name IN ITEMS z zstd)
  find_library(MEMLINT_LIB${name} NAMES ${name} lib${name}.so.1)
  if(MEMLINT_LIB${name})
    list(APPEND llvm_archives ${MEMLINT_LIB${name}})
  endif()
endforeach()

add_executable(mlir-memlint-standalone EXCLUDE_FROM_ALL server/main.cpp)
memlint_configure(mlir-memlint-standalone)
memlint_reuse_precompiled_header(mlir-memlint-standalone)

get_property(own_libraries GLOBAL PROPERTY MEMLINT_LAYERS)
list(REMOVE_ITEM own_libraries memlint-common)
list(APPEND own_libraries MemlintServer)
add_dependencies(mlir-memlint-standalone ${own_libraries})
list(TRANSFORM own_libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(mlir-memlint-standalone PRIVATE
  -Wl,--start-group ${own_libraries} ${llvm_archives} -Wl,--end-group
  Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(mlir-memlint-standalone PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections,--strip-all)
