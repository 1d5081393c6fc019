// RUN: %expect-faults
// One test of an input can go either way, whatever the input's type.

!t = memref<4xi32>

func.func @a_magnitude(%x: f32) {
  %size = math.absf %x : f32
  %limit = arith.constant 0.001 : f32
  %c = arith.cmpf olt, %size, %limit : f32
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @not_a_number(%x: f32) {
  %c = math.isnan %x : f32
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @a_raw_load(%p: !llvm.ptr) {
  %c = llvm.load %p : !llvm.ptr -> i1
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @a_null_pointer(%p: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %c = llvm.icmp "eq" %p, %null : !llvm.ptr
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @an_empty_tensor(%t: tensor<?xi1>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xi1>
  %c = arith.cmpi eq, %n, %c0 : index
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @an_awaited_value(%later: !async.value<i1>) {
  %c = async.await %later : !async.value<i1>
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func private @compared_with_zero(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %c = arith.cmpf oeq, %x, %zero : f32
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func private @called_from_c(%c: i1) attributes {llvm.emit_c_interface} {
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @callers() {
  %zero = arith.constant 0.0 : f32
  %false = arith.constant false
  call @compared_with_zero(%zero) : (f32) -> ()
  call @called_from_c(%false) : (i1) -> ()
  return
}
