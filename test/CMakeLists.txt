find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Every test finds our tools and LLVM's on PATH.
function(memlint_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment
    PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR}
    PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    MEMLINT_BUILD_DIR=set:${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

# Test code runs for milliseconds, and optimising it would take minutes.
function(memlint_configure_test target)
  memlint_configure(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

# Runs the test_*.py files of one folder.
function(memlint_add_python_tests folder)
  memlint_add_test(${folder} ${Python3_EXECUTABLE} -m unittest discover
                   --start-directory test/${folder} --top-level-directory test)
endfunction()

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*.cpp)
set(ir_tests ${unit_tests})
set(ir_layers "/unit/(ops|model|symbolic|checks)/")
list(FILTER ir_tests INCLUDE REGEX ${ir_layers})
list(FILTER unit_tests EXCLUDE REGEX ${ir_layers})
add_executable(memlint-unit-tests ${unit_tests})
memlint_configure_test(memlint-unit-tests)
target_precompile_headers(memlint-unit-tests PRIVATE
  <analyses/Precompiled.h> <gmock/gmock.h>)
target_link_libraries(memlint-unit-tests PRIVATE
  MemlintServer
  GTest::gmock GTest::gtest_main)
memlint_add_test(unit memlint-unit-tests)

# The analyses of IR are tested with no text, parsing or protocol code.
add_executable(memlint-ir-tests ${ir_tests})
memlint_configure_test(memlint-ir-tests)
target_precompile_headers(memlint-ir-tests REUSE_FROM memlint-unit-tests)
target_link_libraries(memlint-ir-tests PRIVATE
  memlint-checks GTest::gmock GTest::gtest_main)
memlint_add_test(ir memlint-ir-tests)

find_program(MEMLINT_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR}
             REQUIRED)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/lit/lit.cfg.py)
  memlint_add_test(lit ${MEMLINT_LIT} --succinct --verbose --no-progress-bar
                   test/lit)
endif()

file(GLOB extension_tests CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/vscode-extension/test/*.test.mjs)
memlint_add_test(extension node --test --test-reporter=tap ${extension_tests})

file(GLOB python_suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */test_*.py)
list(TRANSFORM python_suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES python_suites)
foreach(suite IN LISTS python_suites)
  memlint_add_python_tests(${suite})
endforeach()

# The suites that build something of their own.
file(GLOB suite_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS suite_lists)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
