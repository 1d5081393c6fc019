add_library(MemlintServer STATIC)
memlint_configure(MemlintServer)
memlint_reuse_precompiled_header(MemlintServer)
target_link_libraries(MemlintServer
  PUBLIC MemlintAnalyses
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(MemlintServer PRIVATE
  MEMLINT_VERSION="${PROJECT_VERSION}")

add_subdirectory(worker)
add_subdirectory(config)
add_subdirectory(map)
add_subdirectory(lsp)
add_subdirectory(cli)

add_executable(mlir-memlint main.cpp)
memlint_configure(mlir-memlint)
memlint_reuse_precompiled_header(mlir-memlint)
target_link_libraries(mlir-memlint PRIVATE MemlintServer)
add_custom_command(TARGET mlir-memlint POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:mlir-memlint>
          $<TARGET_FILE_DIR:mlir-memlint>/mlir-memlint-server)

# Diagnostics link to this page, which they find from the program's folder.
configure_file(${PROJECT_SOURCE_DIR}/docs/rules.md
               ${PROJECT_BINARY_DIR}/share/doc/mlir-memlint/rules.md COPYONLY)
