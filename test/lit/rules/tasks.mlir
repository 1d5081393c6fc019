// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)

func.func @awaited_through_a_dependency() {
  %a = memref.alloc() : !t
  %first = async.execute {
    func.call @use(%a) : (!t) -> ()
    async.yield
  }
  %second = async.execute [%first] {
    memref.dealloc %a : !t
    async.yield
  }
  async.await %second : !async.token
  return
}

func.func @awaited_in_a_group(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %group = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %task = async.execute {
      func.call @use(%a) : (!t) -> ()
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  async.await_all %group
  memref.dealloc %a : !t
  return
}

func.func @freed_before_the_group_is_awaited(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %group = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %task = async.execute {
      // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
      func.call @use(%a) : (!t) -> ()
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  memref.dealloc %a : !t
  async.await_all %group
  return
}

func.func @yields_its_stack() {
  %task, %value = async.execute -> !async.value<!t> {
    %a = memref.alloca() : !t
    // CHECK: :[[#@LINE+1]]:{{.*}}[stack-escape]
    async.yield %a : !t
  }
  return
}
