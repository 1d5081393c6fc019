// releases: 19 20
// reads as: memlint.nvvm.vote.ballot.sync memlint.rocdl.waitcnt
func.func @f(%mask: i32, %c: i1) {
  %votes = nvvm.vote.ballot.sync %mask, %c : i32
  rocdl.waitcnt 0
  return
}
