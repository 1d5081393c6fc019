// RUN: %expect-faults

!t = memref<4xf32>
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @exit(i32)
func.func private @sparseValuesF32(!llvm.ptr) -> memref<?xf32>
func.func private @undeclared(!t)

func.func @checks_for_null(%n: i64, %status: i32) {
  %null = llvm.mlir.zero : !llvm.ptr
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %failed = llvm.icmp "eq" %p, %null : !llvm.ptr
  cf.cond_br %failed, ^out, ^grow
^grow:
  %q = llvm.call @realloc(%p, %n) : (!llvm.ptr, i64) -> !llvm.ptr
  %stuck = llvm.icmp "eq" %q, %null : !llvm.ptr
  cf.cond_br %stuck, ^give_up, ^done
^give_up:
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  cf.br ^out
^done:
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  cf.br ^out
^out:
  return
}

func.func @frees_twice(%n: i64) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  return
}

func.func @frees_what_is_lent(%tensor: !llvm.ptr) {
  %values = call @sparseValuesF32(%tensor) : (!llvm.ptr) -> memref<?xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}}only lent{{.*}}[invalid-free]
  memref.dealloc %values : memref<?xf32>
  return
}

func.func @leaks_by_convention() {
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  %a = memref.alloc() : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}note: @undeclared is assumed to follow MLIR's calling convention{{.*}}declare @undeclared under "functions"
  call @undeclared(%a) : (!t) -> ()
  return
}
