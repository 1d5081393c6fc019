# What `cmake --install` puts in place: the tools, and what a project needs to
# build a server or an `opt` with its own dialects.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/mlir-memlint)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mlir-memlint)

set_target_properties(mlir-memlint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mlir-memlint)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mlir-memlint-server TYPE BIN)
install(FILES server/config/mlir-memlint.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/mlir-memlint)
# Each diagnostic links to this page, which the server finds from its own path.
install(FILES docs/rules.md DESTINATION share/doc/mlir-memlint)

set_target_properties(MemlintServer PROPERTIES EXPORT_NAME server)
set_target_properties(memlint-passes PROPERTIES EXPORT_NAME passes)
get_property(layers GLOBAL PROPERTY MEMLINT_LAYERS)
install(TARGETS MemlintServer ${layers}
        EXPORT mlir-memlint-targets INCLUDES DESTINATION ${include_dir})
install(FILES server/MemlintMain.h DESTINATION ${include_dir}/server)
install(FILES server/passes/Passes.h DESTINATION ${include_dir}/server/passes)
if(TARGET mlir-memlint-passes)
  set_target_properties(mlir-memlint-passes PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS mlir-memlint-passes DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(version_file ${PROJECT_BINARY_DIR}/mlir-memlint-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(EXPORT mlir-memlint-targets NAMESPACE mlir-memlint::
        DESTINATION ${package_dir})
install(FILES cmake/mlir-memlint-config.cmake cmake/MLIR.cmake ${version_file}
        DESTINATION ${package_dir})
