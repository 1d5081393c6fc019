// releases: main
// reads as: gpu.subgroup_mma_load_matrix gpu.subgroup_mma_store_matrix
!tile = !gpu.mma_matrix<16x16xf16, "COp">
func.func @f(%m: memref<32x32xf16>, %i: index) {
  %r = gpu.subgroup_mma_load_matrix %m[%i, %i] leadDimension 32 transpose : memref<32x32xf16> -> !tile
  gpu.subgroup_mma_store_matrix %r, %m[%i, %i] leadDimension 32 {tag} : !tile, memref<32x32xf16>
  return
}
