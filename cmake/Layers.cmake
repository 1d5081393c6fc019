# Makes each source folder a library that can reach only the layers below it.

# One precompiled header serves every target that includes MLIR's headers.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(memlint-precompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
memlint_configure(memlint-precompiled)
target_precompile_headers(memlint-precompiled PRIVATE <analyses/Precompiled.h>)

function(memlint_reuse_precompiled_header target)
  target_precompile_headers(${target} REUSE_FROM memlint-precompiled)
endfunction()

# memlint_add_layer(FOLDER [NO_MLIR] [NAMES_DIALECTS] [USES FOLDER...])
#
# Makes the target memlint-FOLDER, with `-` for `/`, from the folder's sources.
function(memlint_add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "NO_MLIR;NAMES_DIALECTS" "" USES)
  string(REPLACE / - target memlint-${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.def)
  file(RELATIVE_PATH allowed ${PROJECT_SOURCE_DIR}
       ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_property(GLOBAL APPEND PROPERTY MEMLINT_LAYER_FOLDERS ${allowed})
  list(TRANSFORM layer_USES REPLACE / -)
  list(TRANSFORM layer_USES PREPEND memlint-)
  foreach(used IN LISTS layer_USES)
    get_target_property(below ${used} MEMLINT_FOLDERS)
    list(APPEND allowed ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  # A custom target, so that no object has to wait for the check.
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.checked)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${sources};${headers}"
            -DROOT=${PROJECT_SOURCE_DIR} "-DALLOWED=${allowed}"
            -DNO_MLIR=${layer_NO_MLIR} -DNAMES_DIALECTS=${layer_NAMES_DIALECTS}
            -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${sources} ${headers} ${script}
    COMMENT "Checking the includes of ${folder}" VERBATIM)
  add_custom_target(${target}-includes DEPENDS ${stamp})
  set_property(GLOBAL APPEND PROPERTY MEMLINT_LAYERS ${target})

  if(NOT sources)
    add_library(${target} INTERFACE)
    set_target_properties(${target} PROPERTIES MEMLINT_FOLDERS "${allowed}")
    return()
  endif()
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES MEMLINT_FOLDERS "${allowed}")
  memlint_configure(${target})
  target_link_libraries(${target} PUBLIC ${layer_USES} LLVM Threads::Threads)
  if(NOT layer_NO_MLIR)
    target_link_libraries(${target} PUBLIC MLIR)
    memlint_reuse_precompiled_header(${target})
  endif()

  # Linking all of the layer alone shows that it calls nothing above it.
  if(PROJECT_IS_TOP_LEVEL)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Empty.cpp
         CONTENT "int main() {}\n")
    add_executable(${target}-alone ${PROJECT_BINARY_DIR}/Empty.cpp)
    target_link_libraries(${target}-alone PRIVATE
      $<LINK_LIBRARY:WHOLE_ARCHIVE,${target}>)
    set_target_properties(${target}-alone PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
      EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

# Has the target fail to build if any layer has a wrong include or link, or if
# there is code in a folder that is no layer.
function(memlint_check_layers target)
  get_property(layers GLOBAL PROPERTY MEMLINT_LAYERS)
  foreach(layer IN LISTS layers)
    add_dependencies(${target} ${layer}-includes)
    if(TARGET ${layer}-alone)
      add_dependencies(${target} ${layer}-alone)
    endif()
  endforeach()

  set(patterns "")
  foreach(top IN ITEMS analyses server)
    foreach(extension IN ITEMS cpp h def)
      list(APPEND patterns ${PROJECT_SOURCE_DIR}/${top}/*.${extension})
    endforeach()
  endforeach()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${patterns})
  get_property(folders GLOBAL PROPERTY MEMLINT_LAYER_FOLDERS)
  # The programs' entry points are directly in server/, above every layer.
  list(APPEND folders server)
  list(REMOVE_ITEM files analyses/Precompiled.h)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    if(NOT folder IN_LIST folders)
      message(SEND_ERROR "${file}: no memlint_add_layer declares ${folder}")
    endif()
  endforeach()
endfunction()
