// releases: 19
// reads as: memlint.omp.single
func.func @f() {
  "omp.single"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    "omp.terminator"() : () -> ()
  }) : () -> ()
  return
}
