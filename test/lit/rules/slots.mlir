// RUN: %expect-faults
// Buffers that are kept in globals and out-parameters, and C's own allocator.

!t = memref<4xf32>
!slot = memref<!t>
func.func private @use(!t)
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

memref.global "private" @cache : !slot

func.func private @open_cache() {
  %slot = memref.get_global @cache : !slot
  %a = memref.alloc() : !t
  memref.store %a, %slot[] : !slot
  return
}

func.func private @read_cache() {
  %slot = memref.get_global @cache : !slot
  %a = memref.load %slot[] : !slot
  call @use(%a) : (!t) -> ()
  return
}

func.func private @close_cache() {
  %slot = memref.get_global @cache : !slot
  %a = memref.load %slot[] : !slot
  memref.dealloc %a : !t
  return
}

func.func @opened_twice_in_turn() {
  call @open_cache() : () -> ()
  call @read_cache() : () -> ()
  call @close_cache() : () -> ()
  call @open_cache() : () -> ()
  call @close_cache() : () -> ()
  return
}

func.func @left_open_for_later() {
  call @open_cache() : () -> ()
  return
}

func.func private @reopen_elsewhere()

func.func @unknown_code_may_reopen() {
  call @close_cache() : () -> ()
  call @reopen_elsewhere() : () -> ()
  call @close_cache() : () -> ()
  return
}

func.func @read_after_closing() {
  call @open_cache() : () -> ()
  call @close_cache() : () -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  call @read_cache() : () -> ()
  return
}

func.func @closed_twice() {
  call @close_cache() : () -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  call @close_cache() : () -> ()
  return
}

func.func @opened_over_an_open_one() {
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  call @open_cache() : () -> ()
  call @open_cache() : () -> ()
  call @close_cache() : () -> ()
  return
}

func.func private @create(%out: !slot) {
  %a = memref.alloc() : !t
  memref.store %a, %out[] : !slot
  return
}

func.func @out_parameter_freed() {
  %slot = memref.alloca() : !slot
  call @create(%slot) : (!slot) -> ()
  %a = memref.load %slot[] : !slot
  memref.dealloc %a : !t
  return
}

func.func @out_parameter_returned() -> !t {
  %slot = memref.alloca() : !slot
  call @create(%slot) : (!slot) -> ()
  %a = memref.load %slot[] : !slot
  return %a : !t
}

func.func @out_parameter_passed_on(%out: !slot) {
  call @create(%out) : (!slot) -> ()
  return
}

func.func @out_parameter_dropped() {
  %slot = memref.alloca() : !slot
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  call @create(%slot) : (!slot) -> ()
  return
}

func.func @out_parameter_freed_twice() {
  %slot = memref.alloca() : !slot
  call @create(%slot) : (!slot) -> ()
  %a = memref.load %slot[] : !slot
  memref.dealloc %a : !t
  %b = memref.load %slot[] : !slot
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %b : !t
  return
}

func.func private @obtain(%bytes: i64) -> !llvm.ptr {
  %p = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  return %p : !llvm.ptr
}

func.func private @release(%p: !llvm.ptr) {
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  return
}

func.func @wrapped_and_freed(%bytes: i64, %x: i8) {
  %p = call @obtain(%bytes) : (i64) -> !llvm.ptr
  llvm.store %x, %p : i8, !llvm.ptr
  call @release(%p) : (!llvm.ptr) -> ()
  return
}

func.func @wrapped_and_used_late(%bytes: i64, %x: i8) {
  %p = call @obtain(%bytes) : (i64) -> !llvm.ptr
  call @release(%p) : (!llvm.ptr) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  llvm.store %x, %p : i8, !llvm.ptr
  return
}

func.func @wrapped_and_freed_twice(%bytes: i64) {
  %p = call @obtain(%bytes) : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  call @release(%p) : (!llvm.ptr) -> ()
  return
}

func.func @wrapped_and_dropped(%bytes: i64, %x: i8) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  %p = call @obtain(%bytes) : (i64) -> !llvm.ptr
  llvm.store %x, %p : i8, !llvm.ptr
  return
}
