# Each folder is a layer, which may use those that it names and what they use.
# docs/architecture.md says what each is for.

memlint_add_layer(common NO_MLIR)
memlint_add_layer(packing NO_MLIR)
memlint_add_layer(text NO_MLIR USES common)
memlint_add_layer(syntax NO_MLIR USES text)

# These know IR, and nothing of text.
memlint_add_layer(ops NAMES_DIALECTS USES common)
memlint_add_layer(model USES ops)
memlint_add_layer(symbolic USES model)
memlint_add_layer(eligibility USES symbolic)
memlint_add_layer(access USES model)
memlint_add_layer(checks USES access eligibility)
memlint_add_layer(plan USES eligibility packing)

memlint_add_layer(parse USES syntax ops)
memlint_add_layer(placing USES checks plan parse)
memlint_add_layer(fixes/edit USES placing)
memlint_add_layer(fixes/frees USES fixes/edit)
memlint_add_layer(fixes USES fixes/frees)
memlint_add_layer(engine/cache USES placing)
memlint_add_layer(engine/report USES engine/cache)
memlint_add_layer(engine/fixing USES engine/report fixes)
memlint_add_layer(engine USES engine/fixing)
memlint_add_layer(ide USES engine)

# Hover and completion quote MLIR's own documentation of each op.
find_program(MEMLINT_TBLGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(manual ${CMAKE_CURRENT_BINARY_DIR}/OpManual.cpp)
set(script ${PROJECT_SOURCE_DIR}/cmake/GenerateOpManual.cmake)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${manual} -DTBLGEN=${MEMLINT_TBLGEN}
          "-DINCLUDE_DIRS=${MLIR_INCLUDE_DIRS}" -P ${script}
  DEPENDS ${script} ${MEMLINT_TBLGEN}
  COMMENT "Collecting the documentation of MLIR's ops" VERBATIM)
target_sources(memlint-ide PRIVATE ${manual})
