# Fails if one of FILES includes a header that its layer may not use. ALLOWED
# lists folders under ROOT. Layers.cmake runs it.
cmake_minimum_required(VERSION 3.25)

# Sets `header` to the one spelling of what `file` includes as `written`: its
# path from ROOT, or from another include folder.
function(normalise_include file written)
  cmake_path(GET file PARENT_PATH base)
  if(NOT EXISTS "${base}/${written}" AND NOT written MATCHES "^(\\./)*\\.\\./")
    set(base ${ROOT})
  endif()
  cmake_path(ABSOLUTE_PATH written BASE_DIRECTORY ${base} NORMALIZE)
  cmake_path(RELATIVE_PATH written BASE_DIRECTORY ${ROOT})
  set(header "${written}" PARENT_SCOPE)
endfunction()

foreach(file IN LISTS FILES)
  if(NOT file)
    continue()
  endif()
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE name)
  file(STRINGS ${file} includes REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS includes)
    if(NOT line MATCHES "include[ \t]*[\"<]([^\">]+)")
      continue()
    endif()
    normalise_include(${file} "${CMAKE_MATCH_1}")
    cmake_path(GET header PARENT_PATH folder)
    if(header MATCHES "^(analyses|server|test|benchmarks|\\.\\.)/")
      # A file of another kind would not have its own includes checked.
      if(NOT folder IN_LIST ALLOWED OR NOT header MATCHES "\\.(h|def)$")
        message(SEND_ERROR "${file}: this layer may not include ${header}")
      endif()
    elseif((NO_MLIR AND header MATCHES "^mlir/")
           OR (name MATCHES "^analyses/"
               AND header MATCHES "^(llvm/Support/JSON\\.h$|nlohmann/)"))
      message(SEND_ERROR "${file}: this layer may not include ${header}")
    elseif(NOT NAMES_DIALECTS AND header MATCHES "^mlir/Dialect/"
           AND NOT header MATCHES "^mlir/Dialect/(Utils|IRDL)/")
      message(SEND_ERROR
        "${file}: ask analyses/ops/Ops.h, and do not include ${header}")
    endif()
  endforeach()
endforeach()
