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

func.func @many_exits_against_one_limit(%in: memref<10xf32>, %limit: f32) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a0 = memref.alloc() : !t
  %x0 = affine.load %in[0] : memref<10xf32>
  %c0 = arith.cmpf olt, %x0, %limit : f32
  cf.cond_br %c0, ^out, ^next0
^next0:
  %x1 = affine.load %in[1] : memref<10xf32>
  %c1 = arith.cmpf olt, %x1, %limit : f32
  cf.cond_br %c1, ^out, ^next1
^next1:
  %x2 = affine.load %in[2] : memref<10xf32>
  %c2 = arith.cmpf olt, %x2, %limit : f32
  cf.cond_br %c2, ^out, ^next2
^next2:
  %x3 = affine.load %in[3] : memref<10xf32>
  %c3 = arith.cmpf olt, %x3, %limit : f32
  cf.cond_br %c3, ^out, ^next3
^next3:
  %x4 = affine.load %in[4] : memref<10xf32>
  %c4 = arith.cmpf olt, %x4, %limit : f32
  cf.cond_br %c4, ^out, ^next4
^next4:
  %x5 = affine.load %in[5] : memref<10xf32>
  %c5 = arith.cmpf olt, %x5, %limit : f32
  cf.cond_br %c5, ^out, ^next5
^next5:
  %x6 = affine.load %in[6] : memref<10xf32>
  %c6 = arith.cmpf olt, %x6, %limit : f32
  cf.cond_br %c6, ^out, ^next6
^next6:
  %x7 = affine.load %in[7] : memref<10xf32>
  %c7 = arith.cmpf olt, %x7, %limit : f32
  cf.cond_br %c7, ^out, ^next7
^next7:
  %x8 = affine.load %in[8] : memref<10xf32>
  %c8 = arith.cmpf olt, %x8, %limit : f32
  cf.cond_br %c8, ^out, ^next8
^next8:
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a9 = memref.alloc() : !t
  %x9 = affine.load %in[9] : memref<10xf32>
  %c9 = arith.cmpf olt, %x9, %limit : f32
  cf.cond_br %c9, ^out, ^next9
^next9:
  memref.dealloc %a0 : !t
  memref.dealloc %a9 : !t
  return
^out:
  return
}
