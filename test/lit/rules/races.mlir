// RUN: %expect-faults

func.func @neighbours(%a: memref<9xf32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %a[%i + 1] : memref<9xf32>
    // CHECK: :[[#@LINE+2]]:{{.*}} warning: %a is written while another thread may read it
    // CHECK: note: iteration 1 of %i writes element [1] of %a, and iteration 0 reads it here
    affine.store %x, %a[%i] : memref<9xf32>
  }
  return
}

func.func @any_size(%n: index, %a: memref<?xf32>, %x: f32) {
  scf.forall (%i, %j) in (%n, %n) {
    // CHECK: :[[#@LINE+2]]:{{.*}} warning: %a is written
    // CHECK: note: iterations 0 and 1 of %j both write element [0] of %a
    memref.store %x, %a[%i] : memref<?xf32>
  }
  return
}

func.func private @lock()
func.func private @unlock()
func.func @no_race(%n: index, %to: memref<8xindex>, %a: memref<64xf32>, %b: memref<64xf32>, %c: memref<f32>, %x: f32) {
  affine.parallel (%i) = (0) to (8) {
    %at = affine.load %to[%i] : memref<8xindex>
    memref.store %x, %a[%at] : memref<64xf32>
    affine.for %j = 0 to %n {
      affine.store %x, %b[%i * 8 + %j] : memref<64xf32>
    }
    func.call @lock() : () -> ()
    affine.store %x, %c[] : memref<f32>
    func.call @unlock() : () -> ()
  }
  return
}

func.func @openmp(%a: memref<f32>, %b: memref<f32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  omp.parallel {
    %own = memref.alloca() : memref<f32>
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c8) step (%c1) {
        memref.store %x, %own[] : memref<f32>
        // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is written
        memref.store %x, %a[] : memref<f32>
        omp.critical {
          memref.store %x, %b[] : memref<f32>
          omp.terminator
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @tasks(%a: memref<f32>, %b: memref<f32>, %x: f32) {
  %first = async.execute {
    memref.store %x, %a[] : memref<f32>
    memref.store %x, %b[] : memref<f32>
    async.yield
  }
  %ordered = async.execute [%first] {
    memref.store %x, %a[] : memref<f32>
    async.yield
  }
  %unordered = async.execute {
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %b is written
    memref.store %x, %b[] : memref<f32>
    async.yield
  }
  async.await %ordered : !async.token
  memref.store %x, %a[] : memref<f32>
  async.await %unordered : !async.token
  return
}

func.func @task_per_iteration(%a: memref<8xf32>, %b: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  %c0 = arith.constant 0 : index
  %group = async.create_group %c8 : !async.group
  affine.for %i = 0 to 8 {
    %token = async.execute {
      memref.store %x, %a[%i] : memref<8xf32>
      // CHECK: :[[#@LINE+1]]:{{.*}} warning: %b is written
      memref.store %x, %b[%c0] : memref<8xf32>
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  return
}

// A barrier orders the threads of one workgroup only.
func.func @workgroups(%a: memref<32xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1)
             workgroup(%shared: memref<32xf32, #gpu.address_space<workgroup>>) {
    memref.store %x, %shared[%tx] : memref<32xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %shared[%c2] : memref<32xf32, #gpu.address_space<workgroup>>
    // CHECK: :[[#@LINE+2]]:{{.*}} warning: %a is written
    // CHECK: note: workgroups 0 and 1 of %bx
    memref.store %y, %a[%tx] : memref<32xf32>
    gpu.terminator
  }
  return
}

func.func @team_of_one(%a: memref<8xf32>, %s: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  omp.parallel num_threads(%one : i32) {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c8) step (%c1) {
        %v = memref.load %a[%i] : memref<8xf32>
        memref.store %v, %s[] : memref<f32>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func private @thread_number() -> index
func.func @one_element_for_each_thread(%t: memref<64xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  omp.parallel {
    %id = func.call @thread_number() : () -> index
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c8) step (%c1) {
        memref.store %x, %t[%id] : memref<64xf32>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @one_element_for_all(%t: memref<64xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  omp.parallel {
    %id = func.call @thread_number() : () -> index
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c8) step (%c1) {
        // CHECK: :[[#@LINE+1]]:{{.*}} warning: {{.*}} [data-race]
        memref.store %x, %t[%n] : memref<64xf32>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func private @transpose(%from: memref<4x4xf32>, %to: memref<4x4xf32>) {
  linalg.transpose ins(%from : memref<4x4xf32>) outs(%to : memref<4x4xf32>) permutation = [1, 0]
  return
}
func.func @one_buffer_twice(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  call @transpose(%a, %b) : (memref<4x4xf32>, memref<4x4xf32>) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: the output %a overlaps the input %a
  call @transpose(%a, %a) : (memref<4x4xf32>, memref<4x4xf32>) -> ()
  return
}
