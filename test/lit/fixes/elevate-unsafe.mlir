// RUN: mlir-memlint fix --apply elevate --unsafe %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply elevate --unsafe %t.mlir | diff %t.mlir -

!t = memref<4xf32>

// CHECK: %a = memref.get_global @global_alloc
func.func @returned() -> !t {
  %a = memref.alloc() : !t
  return %a : !t
}
