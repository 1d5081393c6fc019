# Finds the libraries that we build on, or says what to install.

include(${CMAKE_CURRENT_LIST_DIR}/MLIR.cmake)

find_package(nlohmann_json 3.10 CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(FATAL_ERROR
    "nlohmann/json was not found. Install nlohmann-json3-dev (Debian, Ubuntu) "
    "or nlohmann_json (conda-forge).")
endif()

find_package(Threads REQUIRED)
