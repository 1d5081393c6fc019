// releases: 19 20 21
// reads as: linalg.matmul linalg.batch_matmul
func.func @f(%km: memref<5x2xf32>,
             %kn: memref<5x3xf32>,
             %mk: memref<2x5xf32>,
             %nk: memref<3x5xf32>,
             %mn: memref<2x3xf32>,
             %bkm: memref<7x5x2xf32>,
             %bkn: memref<7x5x3xf32>,
             %bmk: memref<7x2x5xf32>,
             %bnk: memref<7x3x5xf32>,
             %bmn: memref<7x2x3xf32>) {
  linalg.matmul_transpose_a ins(%km, %kn : memref<5x2xf32>, memref<5x3xf32>) outs(%mn : memref<2x3xf32>)
  linalg.matmul_transpose_b ins(%mk, %nk : memref<2x5xf32>, memref<3x5xf32>) outs(%mn : memref<2x3xf32>)
  linalg.batch_matmul_transpose_a ins(%bkm, %bkn : memref<7x5x2xf32>, memref<7x5x3xf32>) outs(%bmn : memref<7x2x3xf32>)
  linalg.batch_matmul_transpose_b ins(%bmk, %bnk : memref<7x2x5xf32>, memref<7x3x5xf32>) outs(%bmn : memref<7x2x3xf32>)
  return
}
