# Writes OUTPUT, a source file that holds the documentation of MLIR's ops. It
# comes from the .td files in INCLUDE_DIRS, by way of TBLGEN.
cmake_minimum_required(VERSION 3.25)

list(TRANSFORM INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE include_flags)

# A .td file defines ops if op classes were generated from it.
foreach(folder IN LISTS INCLUDE_DIRS)
  file(GLOB_RECURSE headers RELATIVE ${folder} ${folder}/mlir/*.h.inc)
  foreach(header IN LISTS headers)
    file(STRINGS ${folder}/${header} mark REGEX "^#ifdef GET_OP_CLASSES"
         LIMIT_COUNT 1)
    if(mark)
      string(REGEX REPLACE "\\.h\\.inc$" .td definitions ${header})
      list(APPEND wanted ${definitions})
    endif()
  endforeach()
endforeach()

# A tooltip has no room for the tables and the lists of traits.
set(table_row "\\| `|\\| &laquo|\\| [A-Z][a-z]+ \\| Desc|\\| :-|</?table>|<tr>")
set(heading "Traits: |Interfaces: |Effects: |<!-- |#### [A-Z][a-z]+s:")

set(manual "")
foreach(definitions IN LISTS wanted)
  foreach(folder IN LISTS INCLUDE_DIRS)
    if(NOT EXISTS ${folder}/${definitions})
      continue()
    endif()
    cmake_path(GET definitions PARENT_PATH own_folder)
    execute_process(COMMAND ${TBLGEN} --gen-op-doc ${include_flags}
                            -I${folder}/${own_folder} ${folder}/${definitions}
                    OUTPUT_VARIABLE page ERROR_VARIABLE problem
                    RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(WARNING "No documentation from ${definitions}: ${problem}")
    endif()
    string(REGEX REPLACE "\n(${table_row}|${heading})[^\n]*" "" page "\n${page}")
    string(APPEND manual "${page}")
    break()
  endforeach()
endforeach()

file(WRITE ${OUTPUT} "namespace memlint::ide {
extern const char opManual[] = R\"op-manual(${manual})op-manual\";
}
")
