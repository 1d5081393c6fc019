# Finds MLIR 22 and the other libraries, or says what to install.

find_program(MEMLINT_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(MEMLINT_LLVM_CONFIG)
  execute_process(COMMAND ${MEMLINT_LLVM_CONFIG} --prefix
                  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

find_package(MLIR 22.1 CONFIG QUIET HINTS ${llvm_prefix})
if(NOT MLIR_FOUND)
  message(FATAL_ERROR
    "MLIR 22.1 was not found. Install libmlir-22-dev, llvm-22-dev and "
    "mlir-22-tools (Debian, Ubuntu) or mlir=22.1 (conda-forge), or set "
    "MLIR_DIR to the folder that holds MLIRConfig.cmake.")
endif()

find_package(nlohmann_json 3.10 CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(FATAL_ERROR
    "nlohmann/json was not found. Install nlohmann-json3-dev (Debian, Ubuntu) "
    "or nlohmann_json (conda-forge).")
endif()

find_package(Threads REQUIRED)
