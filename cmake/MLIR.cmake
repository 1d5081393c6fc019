# Finds MLIR 22, or says what to install. The installed package reads it too.

find_program(MEMLINT_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(MEMLINT_LLVM_CONFIG)
  execute_process(COMMAND ${MEMLINT_LLVM_CONFIG} --prefix
                  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# CMake would pass over a wrong MLIR_DIR in silence, and take another MLIR.
if(MLIR_DIR AND NOT EXISTS ${MLIR_DIR}/MLIRConfig.cmake)
  message(FATAL_ERROR
    "MLIR_DIR is ${MLIR_DIR}, which holds no MLIRConfig.cmake. It usually ends "
    "in lib/cmake/mlir.")
endif()

find_package(MLIR 22.1 CONFIG QUIET HINTS ${llvm_prefix})
if(NOT MLIR_FOUND)
  message(FATAL_ERROR
    "MLIR 22.1 was not found. Install libmlir-22-dev, llvm-22-dev and "
    "mlir-22-tools (Debian, Ubuntu) or mlir=22.1 (conda-forge), or set "
    "MLIR_DIR to the folder that holds MLIRConfig.cmake.")
endif()

# A default build of LLVM has no libMLIR.so and libLLVM.so, only their parts.
if(NOT TARGET MLIR)
  add_library(MLIR INTERFACE IMPORTED)
  target_link_libraries(MLIR INTERFACE
    MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRParser
    MLIRBytecodeWriter MLIRIRDL MLIRPluginsLib MLIRLspServerSupportLib)
endif()
if(NOT TARGET LLVM)
  add_library(LLVM INTERFACE IMPORTED)
  target_link_libraries(LLVM INTERFACE LLVMSupport LLVMSupportLSP)
endif()
