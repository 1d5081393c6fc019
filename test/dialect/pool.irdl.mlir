// IRDL gives an op's types, but neither its syntax nor its effects.
irdl.dialect @pool {
  irdl.operation @acquire {
    %memref = irdl.base "!builtin.memref"
    irdl.results(buffer: %memref)
  }
  irdl.operation @release {
    %memref = irdl.base "!builtin.memref"
    irdl.operands(buffer: %memref)
  }
}
