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
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

# Runs the test_*.py files of one folder.
function(memlint_add_python_tests folder)
  memlint_add_test(${folder} ${Python3_EXECUTABLE} -m unittest discover
                   --start-directory test/${folder} --top-level-directory test)
endfunction()

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(memlint-unit-tests ${unit_tests})
memlint_configure(memlint-unit-tests)
memlint_reuse_precompiled_header(memlint-unit-tests)
target_link_libraries(memlint-unit-tests PRIVATE
  MemlintAnalyses $<TARGET_NAME_IF_EXISTS:MemlintServer>
  GTest::gmock GTest::gtest_main)
memlint_add_test(unit memlint-unit-tests)

file(GLOB python_suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */test_*.py)
list(TRANSFORM python_suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES python_suites)
foreach(suite IN LISTS python_suites)
  memlint_add_python_tests(${suite})
endforeach()
