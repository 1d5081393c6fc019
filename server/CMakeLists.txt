memlint_add_layer(worker USES parse)
memlint_add_layer(config USES engine)
memlint_add_layer(dumps USES config)
memlint_add_layer(passes USES config)
memlint_add_layer(map USES placing)
memlint_add_layer(lsp/protocol USES dumps worker)
memlint_add_layer(lsp/handlers USES lsp/protocol ide map)
memlint_add_layer(lsp USES lsp/handlers)
memlint_add_layer(cli USES lsp)

foreach(target IN ITEMS memlint-config memlint-cli)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endforeach()

add_library(MemlintServer STATIC MemlintMain.cpp)
memlint_configure(MemlintServer)
memlint_reuse_precompiled_header(MemlintServer)
target_link_libraries(MemlintServer PUBLIC memlint-cli)

foreach(target IN ITEMS memlint-lsp memlint-cli MemlintServer)
  target_compile_definitions(${target} PRIVATE
    MEMLINT_VERSION="${PROJECT_VERSION}")
endforeach()

add_executable(mlir-memlint main.cpp)
memlint_configure(mlir-memlint)
memlint_reuse_precompiled_header(mlir-memlint)
target_link_libraries(mlir-memlint PRIVATE MemlintServer)
memlint_check_layers(mlir-memlint)
add_custom_command(TARGET mlir-memlint POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:mlir-memlint>
          $<TARGET_FILE_DIR:mlir-memlint>/mlir-memlint-server)

# A second copy of MLIR inside mlir-opt would know none of its dialects.
get_target_property(mlir_type MLIR TYPE)
if(mlir_type STREQUAL SHARED_LIBRARY)
  add_library(mlir-memlint-passes MODULE PassPlugin.cpp)
  memlint_configure(mlir-memlint-passes)
  target_compile_definitions(mlir-memlint-passes PRIVATE
    MEMLINT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(mlir-memlint-passes PRIVATE memlint-passes)
  set_target_properties(mlir-memlint-passes PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(mlir-memlint mlir-memlint-passes)
endif()
add_dependencies(mlir-memlint memlint-passes)

# Diagnostics link to this page, which they find from the program's folder.
configure_file(${PROJECT_SOURCE_DIR}/docs/rules.md
               ${PROJECT_BINARY_DIR}/share/doc/mlir-memlint/rules.md COPYONLY)
