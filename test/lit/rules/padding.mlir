// RUN: %expect-faults
// A kernel may compute on padding that it has not filled, if no result of that
// is used.

!full = memref<8x8xf32>
!rows = memref<5x8xf32, strided<[8, 1]>>

func.func private @show(!rows)
func.func private @multiply(%a: !full, %b: !full, %c: !full) {
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  return
}

func.func @rows_are_sliced_away(%in: memref<5x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to memref<5x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x8xf32> to memref<5x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  linalg.exp ins(%c : !full) outs(%c : !full)
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}

func.func @a_slice_is_given_away(%in: memref<5x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to memref<5x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x8xf32> to memref<5x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  call @show(%rows) : (!rows) -> ()
  return
}

func.func @in_a_callee(%in: memref<5x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to memref<5x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x8xf32> to memref<5x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  call @multiply(%a, %b, %c) : (!full, !full, !full) -> ()
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}

func.func @lanes_are_sliced_away(%in: memref<5x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to memref<5x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x8xf32> to memref<5x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %a[%c0, %c0], %zero : !full, vector<8x8xf32>
  %w = arith.addf %v, %v : vector<8x8xf32>
  vector.transfer_write %w, %c[%c0, %c0] : vector<8x8xf32>, !full
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}

func.func @the_slice_keeps_a_row_of_padding(%in: memref<4x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [4, 8] [1, 1] : !full to memref<4x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<4x8xf32> to memref<4x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read where it has not been written
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}

func.func @the_given_slice_keeps_one(%in: memref<4x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [4, 8] [1, 1] : !full to memref<4x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<4x8xf32> to memref<4x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read where it has not been written
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  call @show(%rows) : (!rows) -> ()
  return
}

func.func @padding_is_summed_too(%in: memref<5x7xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 7] [1, 1] : !full to memref<5x7xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x7xf32> to memref<5x7xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read where it has not been written
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  %rows = memref.subview %c[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}

func.func @a_later_sum_mixes_rows(%in: memref<5x8xf32>, %b: !full, %out: memref<5x8xf32>, %zero: f32) {
  %a = memref.alloca() : !full
  %c = memref.alloca() : !full
  %inside = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to memref<5x8xf32, strided<[8, 1]>>
  memref.copy %in, %inside : memref<5x8xf32> to memref<5x8xf32, strided<[8, 1]>>
  linalg.fill ins(%zero : f32) outs(%c : !full)
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read where it has not been written
  linalg.matmul ins(%a, %b : !full, !full) outs(%c : !full)
  linalg.fill ins(%zero : f32) outs(%a : !full)
  linalg.matmul ins(%b, %c : !full, !full) outs(%a : !full)
  %rows = memref.subview %a[0, 0] [5, 8] [1, 1] : !full to !rows
  memref.copy %rows, %out : !rows to memref<5x8xf32>
  return
}
