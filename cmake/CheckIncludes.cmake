# Fails if one of FILES includes a header that its layer may not use.
# Layers.cmake runs it.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS FILES)
  if(NOT file)
    continue()
  endif()
  file(STRINGS ${file} includes REGEX "^ *# *include")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
    cmake_path(GET header PARENT_PATH folder)
    if((header MATCHES "^(analyses|server|\\.\\.)/" AND NOT folder IN_LIST ALLOWED)
       OR (NO_MLIR AND header MATCHES "^mlir/"))
      message(SEND_ERROR "${file}: this layer may not include ${header}")
    elseif(NOT NAMES_DIALECTS AND header MATCHES "^mlir/Dialect/"
           AND NOT header MATCHES "^mlir/Dialect/(Utils|IRDL)/")
      message(SEND_ERROR
        "${file}: ask analyses/ops/Ops.h, and do not include ${header}")
    endif()
  endforeach()
endforeach()
