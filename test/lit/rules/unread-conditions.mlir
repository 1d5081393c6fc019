// RUN: %expect-clean
// Each free always runs, or never does, for a reason that we cannot work out.

!t = memref<4xf32>

func.func @unread_op(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %size = math.absf %x : f32
  %negative = arith.cmpf olt, %size, %zero : f32
  %a = memref.alloc() : !t
  scf.if %negative { memref.dealloc %a : !t }
  memref.dealloc %a : !t
  return
}

func.func @even_is_never_odd(%n: index) {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %twice = arith.muli %n, %c2 : index
  %odd = arith.cmpi eq, %twice, %c7 : index
  %a = memref.alloc() : !t
  scf.if %odd { memref.dealloc %a : !t }
  memref.dealloc %a : !t
  return
}

func.func @remainder_is_below_its_divisor(%n: index, %m: index) {
  %rest = arith.remui %n, %m : index
  %below = arith.cmpi ult, %rest, %m : index
  %a = memref.alloc() : !t
  scf.if %below { memref.dealloc %a : !t }
  return
}

func.func @constant_through_a_block() {
  %one = arith.constant 1.0 : f32
  cf.br ^next(%one : f32)
^next(%x: f32):
  %same = arith.cmpf oeq, %x, %one : f32
  %a = memref.alloc() : !t
  scf.if %same { memref.dealloc %a : !t }
  return
}

func.func @table_of_constants(%i: index) {
  %table = arith.constant dense<true> : tensor<4xi1>
  %flag = tensor.extract %table[%i] : tensor<4xi1>
  %a = memref.alloc() : !t
  scf.if %flag { memref.dealloc %a : !t }
  return
}

func.func @flag_that_was_just_stored(%flags: memref<i1>) {
  %true = arith.constant true
  memref.store %true, %flags[] : memref<i1>
  %flag = memref.load %flags[] : memref<i1>
  %a = memref.alloc() : !t
  scf.if %flag { memref.dealloc %a : !t }
  return
}

func.func @copy_of_a_filled_buffer() {
  %one = arith.constant 1 : i32
  %from = memref.alloca() : memref<i32>
  %to = memref.alloca() : memref<i32>
  linalg.fill ins(%one : i32) outs(%from : memref<i32>)
  memref.copy %from, %to : memref<i32> to memref<i32>
  %x = memref.load %to[] : memref<i32>
  %same = arith.cmpi eq, %x, %one : i32
  %a = memref.alloc() : !t
  scf.if %same { memref.dealloc %a : !t }
  return
}

func.func @implied_by_the_branch_around_it(%n: index) {
  %c2 = arith.constant 2 : index
  %c10 = arith.constant 10 : index
  %large = arith.cmpi sgt, %n, %c10 : index
  scf.if %large {
    %half = arith.divsi %n, %c2 : index
    %enough = arith.cmpi sgt, %half, %c2 : index
    %a = memref.alloc() : !t
    scf.if %enough { memref.dealloc %a : !t }
  }
  return
}
