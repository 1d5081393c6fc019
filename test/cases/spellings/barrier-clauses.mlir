// releases: main
// reads as: gpu.barrier
func.func @f() {
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  gpu.barrier memfence [] scope <subgroup>
  return
}
