// A small convolutional classifier with inverted residual blocks, laid out as
// bufferization leaves it: a buffer for each result, and every free at the end.
// It has no fault, and most of its memory can be shared. The weights are
// placeholders. @main returns the first score of a test image.

func.func @classify(%image: memref<1x96x96x3xf32>, %scores: memref<1x10xf32>) {
  %zero = arith.constant 0.0 : f32

  // Stem.
  %stem_pad = memref.alloc() {alignment = 64 : i64} : memref<1x98x98x3xf32>
  linalg.fill ins(%zero : f32) outs(%stem_pad : memref<1x98x98x3xf32>)
  %stem_pad_inside = memref.subview %stem_pad[0, 1, 1, 0] [1, 96, 96, 3] [1, 1, 1, 1]
      : memref<1x98x98x3xf32> to memref<1x96x96x3xf32, strided<[28812, 294, 3, 1], offset: 297>>
  linalg.copy ins(%image : memref<1x96x96x3xf32>)
      outs(%stem_pad_inside : memref<1x96x96x3xf32, strided<[28812, 294, 3, 1], offset: 297>>)
  %stem_weights = memref.get_global @stem_weights : memref<3x3x3x16xf32>
  %stem = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x16xf32>
  linalg.fill ins(%zero : f32) outs(%stem : memref<1x48x48x16xf32>)
  linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%stem_pad, %stem_weights : memref<1x98x98x3xf32>, memref<3x3x3x16xf32>)
      outs(%stem : memref<1x48x48x16xf32>)
  %stem_relu = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x16xf32>
  linalg.map ins(%stem : memref<1x48x48x16xf32>) outs(%stem_relu : memref<1x48x48x16xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }

  // Block 1: expand, filter, project, add the input.
  %b1_expand_weights = memref.get_global @b1_expand_weights : memref<1x1x16x32xf32>
  %b1_expand = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x32xf32>
  linalg.fill ins(%zero : f32) outs(%b1_expand : memref<1x48x48x32xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%stem_relu, %b1_expand_weights : memref<1x48x48x16xf32>, memref<1x1x16x32xf32>)
      outs(%b1_expand : memref<1x48x48x32xf32>)
  %b1_relu = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x32xf32>
  linalg.map ins(%b1_expand : memref<1x48x48x32xf32>) outs(%b1_relu : memref<1x48x48x32xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %b1_pad = memref.alloc() {alignment = 64 : i64} : memref<1x50x50x32xf32>
  linalg.fill ins(%zero : f32) outs(%b1_pad : memref<1x50x50x32xf32>)
  %b1_pad_inside = memref.subview %b1_pad[0, 1, 1, 0] [1, 48, 48, 32] [1, 1, 1, 1]
      : memref<1x50x50x32xf32> to memref<1x48x48x32xf32, strided<[80000, 1600, 32, 1], offset: 1632>>
  linalg.copy ins(%b1_relu : memref<1x48x48x32xf32>)
      outs(%b1_pad_inside : memref<1x48x48x32xf32, strided<[80000, 1600, 32, 1], offset: 1632>>)
  %b1_filter_weights = memref.get_global @b1_filter_weights : memref<3x3x32xf32>
  %b1_filter = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x32xf32>
  linalg.fill ins(%zero : f32) outs(%b1_filter : memref<1x48x48x32xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc
      ins(%b1_pad, %b1_filter_weights : memref<1x50x50x32xf32>, memref<3x3x32xf32>)
      outs(%b1_filter : memref<1x48x48x32xf32>)
  %b1_project_weights = memref.get_global @b1_project_weights : memref<1x1x32x16xf32>
  %b1_project = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x16xf32>
  linalg.fill ins(%zero : f32) outs(%b1_project : memref<1x48x48x16xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b1_filter, %b1_project_weights : memref<1x48x48x32xf32>, memref<1x1x32x16xf32>)
      outs(%b1_project : memref<1x48x48x16xf32>)
  %b1_sum = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x16xf32>
  linalg.add
      ins(%stem_relu, %b1_project : memref<1x48x48x16xf32>, memref<1x48x48x16xf32>)
      outs(%b1_sum : memref<1x48x48x16xf32>)

  // Block 2: expand, filter, project, at half the size.
  %b2_expand_weights = memref.get_global @b2_expand_weights : memref<1x1x16x48xf32>
  %b2_expand = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x48xf32>
  linalg.fill ins(%zero : f32) outs(%b2_expand : memref<1x48x48x48xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b1_sum, %b2_expand_weights : memref<1x48x48x16xf32>, memref<1x1x16x48xf32>)
      outs(%b2_expand : memref<1x48x48x48xf32>)
  %b2_relu = memref.alloc() {alignment = 64 : i64} : memref<1x48x48x48xf32>
  linalg.map ins(%b2_expand : memref<1x48x48x48xf32>) outs(%b2_relu : memref<1x48x48x48xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %b2_pad = memref.alloc() {alignment = 64 : i64} : memref<1x50x50x48xf32>
  linalg.fill ins(%zero : f32) outs(%b2_pad : memref<1x50x50x48xf32>)
  %b2_pad_inside = memref.subview %b2_pad[0, 1, 1, 0] [1, 48, 48, 48] [1, 1, 1, 1]
      : memref<1x50x50x48xf32> to memref<1x48x48x48xf32, strided<[120000, 2400, 48, 1], offset: 2448>>
  linalg.copy ins(%b2_relu : memref<1x48x48x48xf32>)
      outs(%b2_pad_inside : memref<1x48x48x48xf32, strided<[120000, 2400, 48, 1], offset: 2448>>)
  %b2_filter_weights = memref.get_global @b2_filter_weights : memref<3x3x48xf32>
  %b2_filter = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x48xf32>
  linalg.fill ins(%zero : f32) outs(%b2_filter : memref<1x24x24x48xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>}
      ins(%b2_pad, %b2_filter_weights : memref<1x50x50x48xf32>, memref<3x3x48xf32>)
      outs(%b2_filter : memref<1x24x24x48xf32>)
  %b2_project_weights = memref.get_global @b2_project_weights : memref<1x1x48x24xf32>
  %b2_project = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x24xf32>
  linalg.fill ins(%zero : f32) outs(%b2_project : memref<1x24x24x24xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b2_filter, %b2_project_weights : memref<1x24x24x48xf32>, memref<1x1x48x24xf32>)
      outs(%b2_project : memref<1x24x24x24xf32>)

  // Block 3: expand, filter, project, add the input.
  %b3_expand_weights = memref.get_global @b3_expand_weights : memref<1x1x24x96xf32>
  %b3_expand = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x96xf32>
  linalg.fill ins(%zero : f32) outs(%b3_expand : memref<1x24x24x96xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b2_project, %b3_expand_weights : memref<1x24x24x24xf32>, memref<1x1x24x96xf32>)
      outs(%b3_expand : memref<1x24x24x96xf32>)
  %b3_relu = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x96xf32>
  linalg.map ins(%b3_expand : memref<1x24x24x96xf32>) outs(%b3_relu : memref<1x24x24x96xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %b3_pad = memref.alloc() {alignment = 64 : i64} : memref<1x26x26x96xf32>
  linalg.fill ins(%zero : f32) outs(%b3_pad : memref<1x26x26x96xf32>)
  %b3_pad_inside = memref.subview %b3_pad[0, 1, 1, 0] [1, 24, 24, 96] [1, 1, 1, 1]
      : memref<1x26x26x96xf32> to memref<1x24x24x96xf32, strided<[64896, 2496, 96, 1], offset: 2592>>
  linalg.copy ins(%b3_relu : memref<1x24x24x96xf32>)
      outs(%b3_pad_inside : memref<1x24x24x96xf32, strided<[64896, 2496, 96, 1], offset: 2592>>)
  %b3_filter_weights = memref.get_global @b3_filter_weights : memref<3x3x96xf32>
  %b3_filter = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x96xf32>
  linalg.fill ins(%zero : f32) outs(%b3_filter : memref<1x24x24x96xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc
      ins(%b3_pad, %b3_filter_weights : memref<1x26x26x96xf32>, memref<3x3x96xf32>)
      outs(%b3_filter : memref<1x24x24x96xf32>)
  %b3_project_weights = memref.get_global @b3_project_weights : memref<1x1x96x24xf32>
  %b3_project = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x24xf32>
  linalg.fill ins(%zero : f32) outs(%b3_project : memref<1x24x24x24xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b3_filter, %b3_project_weights : memref<1x24x24x96xf32>, memref<1x1x96x24xf32>)
      outs(%b3_project : memref<1x24x24x24xf32>)
  %b3_sum = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x24xf32>
  linalg.add
      ins(%b2_project, %b3_project : memref<1x24x24x24xf32>, memref<1x24x24x24xf32>)
      outs(%b3_sum : memref<1x24x24x24xf32>)

  // Block 4: expand, filter, project, at half the size.
  %b4_expand_weights = memref.get_global @b4_expand_weights : memref<1x1x24x96xf32>
  %b4_expand = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x96xf32>
  linalg.fill ins(%zero : f32) outs(%b4_expand : memref<1x24x24x96xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b3_sum, %b4_expand_weights : memref<1x24x24x24xf32>, memref<1x1x24x96xf32>)
      outs(%b4_expand : memref<1x24x24x96xf32>)
  %b4_relu = memref.alloc() {alignment = 64 : i64} : memref<1x24x24x96xf32>
  linalg.map ins(%b4_expand : memref<1x24x24x96xf32>) outs(%b4_relu : memref<1x24x24x96xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %b4_pad = memref.alloc() {alignment = 64 : i64} : memref<1x26x26x96xf32>
  linalg.fill ins(%zero : f32) outs(%b4_pad : memref<1x26x26x96xf32>)
  %b4_pad_inside = memref.subview %b4_pad[0, 1, 1, 0] [1, 24, 24, 96] [1, 1, 1, 1]
      : memref<1x26x26x96xf32> to memref<1x24x24x96xf32, strided<[64896, 2496, 96, 1], offset: 2592>>
  linalg.copy ins(%b4_relu : memref<1x24x24x96xf32>)
      outs(%b4_pad_inside : memref<1x24x24x96xf32, strided<[64896, 2496, 96, 1], offset: 2592>>)
  %b4_filter_weights = memref.get_global @b4_filter_weights : memref<3x3x96xf32>
  %b4_filter = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x96xf32>
  linalg.fill ins(%zero : f32) outs(%b4_filter : memref<1x12x12x96xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<2> : tensor<2xi64>}
      ins(%b4_pad, %b4_filter_weights : memref<1x26x26x96xf32>, memref<3x3x96xf32>)
      outs(%b4_filter : memref<1x12x12x96xf32>)
  %b4_project_weights = memref.get_global @b4_project_weights : memref<1x1x96x48xf32>
  %b4_project = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x48xf32>
  linalg.fill ins(%zero : f32) outs(%b4_project : memref<1x12x12x48xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b4_filter, %b4_project_weights : memref<1x12x12x96xf32>, memref<1x1x96x48xf32>)
      outs(%b4_project : memref<1x12x12x48xf32>)

  // Block 5: expand, filter, project, add the input.
  %b5_expand_weights = memref.get_global @b5_expand_weights : memref<1x1x48x192xf32>
  %b5_expand = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x192xf32>
  linalg.fill ins(%zero : f32) outs(%b5_expand : memref<1x12x12x192xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b4_project, %b5_expand_weights : memref<1x12x12x48xf32>, memref<1x1x48x192xf32>)
      outs(%b5_expand : memref<1x12x12x192xf32>)
  %b5_relu = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x192xf32>
  linalg.map ins(%b5_expand : memref<1x12x12x192xf32>) outs(%b5_relu : memref<1x12x12x192xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %b5_pad = memref.alloc() {alignment = 64 : i64} : memref<1x14x14x192xf32>
  linalg.fill ins(%zero : f32) outs(%b5_pad : memref<1x14x14x192xf32>)
  %b5_pad_inside = memref.subview %b5_pad[0, 1, 1, 0] [1, 12, 12, 192] [1, 1, 1, 1]
      : memref<1x14x14x192xf32> to memref<1x12x12x192xf32, strided<[37632, 2688, 192, 1], offset: 2880>>
  linalg.copy ins(%b5_relu : memref<1x12x12x192xf32>)
      outs(%b5_pad_inside : memref<1x12x12x192xf32, strided<[37632, 2688, 192, 1], offset: 2880>>)
  %b5_filter_weights = memref.get_global @b5_filter_weights : memref<3x3x192xf32>
  %b5_filter = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x192xf32>
  linalg.fill ins(%zero : f32) outs(%b5_filter : memref<1x12x12x192xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc
      ins(%b5_pad, %b5_filter_weights : memref<1x14x14x192xf32>, memref<3x3x192xf32>)
      outs(%b5_filter : memref<1x12x12x192xf32>)
  %b5_project_weights = memref.get_global @b5_project_weights : memref<1x1x192x48xf32>
  %b5_project = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x48xf32>
  linalg.fill ins(%zero : f32) outs(%b5_project : memref<1x12x12x48xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b5_filter, %b5_project_weights : memref<1x12x12x192xf32>, memref<1x1x192x48xf32>)
      outs(%b5_project : memref<1x12x12x48xf32>)
  %b5_sum = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x48xf32>
  linalg.add
      ins(%b4_project, %b5_project : memref<1x12x12x48xf32>, memref<1x12x12x48xf32>)
      outs(%b5_sum : memref<1x12x12x48xf32>)

  // Head.
  %head_weights = memref.get_global @head_weights : memref<1x1x48x256xf32>
  %head = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x256xf32>
  linalg.fill ins(%zero : f32) outs(%head : memref<1x12x12x256xf32>)
  linalg.conv_2d_nhwc_hwcf
      ins(%b5_sum, %head_weights : memref<1x12x12x48xf32>, memref<1x1x48x256xf32>)
      outs(%head : memref<1x12x12x256xf32>)
  %head_relu = memref.alloc() {alignment = 64 : i64} : memref<1x12x12x256xf32>
  linalg.map ins(%head : memref<1x12x12x256xf32>) outs(%head_relu : memref<1x12x12x256xf32>) (%x: f32, %old: f32) {
    %y = arith.maximumf %x, %zero : f32
    linalg.yield %y : f32
  }
  %pooled = memref.alloc() {alignment = 64 : i64} : memref<1x256xf32>
  linalg.fill ins(%zero : f32) outs(%pooled : memref<1x256xf32>)
  linalg.reduce { arith.addf } ins(%head_relu : memref<1x12x12x256xf32>)
      outs(%pooled : memref<1x256xf32>) dimensions = [1, 2]
  %dense_weights = memref.get_global @dense_weights : memref<256x10xf32>
  linalg.fill ins(%zero : f32) outs(%scores : memref<1x10xf32>)
  linalg.matmul
      ins(%pooled, %dense_weights : memref<1x256xf32>, memref<256x10xf32>)
      outs(%scores : memref<1x10xf32>)

  memref.dealloc %stem_pad : memref<1x98x98x3xf32>
  memref.dealloc %stem : memref<1x48x48x16xf32>
  memref.dealloc %stem_relu : memref<1x48x48x16xf32>
  memref.dealloc %b1_expand : memref<1x48x48x32xf32>
  memref.dealloc %b1_relu : memref<1x48x48x32xf32>
  memref.dealloc %b1_pad : memref<1x50x50x32xf32>
  memref.dealloc %b1_filter : memref<1x48x48x32xf32>
  memref.dealloc %b1_project : memref<1x48x48x16xf32>
  memref.dealloc %b1_sum : memref<1x48x48x16xf32>
  memref.dealloc %b2_expand : memref<1x48x48x48xf32>
  memref.dealloc %b2_relu : memref<1x48x48x48xf32>
  memref.dealloc %b2_pad : memref<1x50x50x48xf32>
  memref.dealloc %b2_filter : memref<1x24x24x48xf32>
  memref.dealloc %b2_project : memref<1x24x24x24xf32>
  memref.dealloc %b3_expand : memref<1x24x24x96xf32>
  memref.dealloc %b3_relu : memref<1x24x24x96xf32>
  memref.dealloc %b3_pad : memref<1x26x26x96xf32>
  memref.dealloc %b3_filter : memref<1x24x24x96xf32>
  memref.dealloc %b3_project : memref<1x24x24x24xf32>
  memref.dealloc %b3_sum : memref<1x24x24x24xf32>
  memref.dealloc %b4_expand : memref<1x24x24x96xf32>
  memref.dealloc %b4_relu : memref<1x24x24x96xf32>
  memref.dealloc %b4_pad : memref<1x26x26x96xf32>
  memref.dealloc %b4_filter : memref<1x12x12x96xf32>
  memref.dealloc %b4_project : memref<1x12x12x48xf32>
  memref.dealloc %b5_expand : memref<1x12x12x192xf32>
  memref.dealloc %b5_relu : memref<1x12x12x192xf32>
  memref.dealloc %b5_pad : memref<1x14x14x192xf32>
  memref.dealloc %b5_filter : memref<1x12x12x192xf32>
  memref.dealloc %b5_project : memref<1x12x12x48xf32>
  memref.dealloc %b5_sum : memref<1x12x12x48xf32>
  memref.dealloc %head : memref<1x12x12x256xf32>
  memref.dealloc %head_relu : memref<1x12x12x256xf32>
  memref.dealloc %pooled : memref<1x256xf32>
  return
}

memref.global "private" constant @stem_weights : memref<3x3x3x16xf32> = dense<0.0333>
memref.global "private" constant @b1_expand_weights : memref<1x1x16x32xf32> = dense<0.0563>
memref.global "private" constant @b1_filter_weights : memref<3x3x32xf32> = dense<0.1000>
memref.global "private" constant @b1_project_weights : memref<1x1x32x16xf32> = dense<0.0281>
memref.global "private" constant @b2_expand_weights : memref<1x1x16x48xf32> = dense<0.0563>
memref.global "private" constant @b2_filter_weights : memref<3x3x48xf32> = dense<0.1000>
memref.global "private" constant @b2_project_weights : memref<1x1x48x24xf32> = dense<0.0187>
memref.global "private" constant @b3_expand_weights : memref<1x1x24x96xf32> = dense<0.0375>
memref.global "private" constant @b3_filter_weights : memref<3x3x96xf32> = dense<0.1000>
memref.global "private" constant @b3_project_weights : memref<1x1x96x24xf32> = dense<0.0094>
memref.global "private" constant @b4_expand_weights : memref<1x1x24x96xf32> = dense<0.0375>
memref.global "private" constant @b4_filter_weights : memref<3x3x96xf32> = dense<0.1000>
memref.global "private" constant @b4_project_weights : memref<1x1x96x48xf32> = dense<0.0094>
memref.global "private" constant @b5_expand_weights : memref<1x1x48x192xf32> = dense<0.0187>
memref.global "private" constant @b5_filter_weights : memref<3x3x192xf32> = dense<0.1000>
memref.global "private" constant @b5_project_weights : memref<1x1x192x48xf32> = dense<0.0047>
memref.global "private" constant @head_weights : memref<1x1x48x256xf32> = dense<0.0187>
memref.global "private" constant @dense_weights : memref<256x10xf32> = dense<0.0035>
memref.global "private" @image : memref<1x96x96x3xf32> = uninitialized

func.func @main() -> f32 {
  %image = memref.get_global @image : memref<1x96x96x3xf32>
  linalg.map outs(%image : memref<1x96x96x3xf32>) (%old: f32) {
    %row = linalg.index 1 : index
    %column = linalg.index 2 : index
    %pattern = arith.xori %row, %column : index
    %level = arith.index_cast %pattern : index to i32
    %brightness = arith.sitofp %level : i32 to f32
    %scale = arith.constant 0.0078125 : f32
    %pixel = arith.mulf %brightness, %scale : f32
    linalg.yield %pixel : f32
  }
  %scores = memref.alloca() : memref<1x10xf32>
  call @classify(%image, %scores) : (memref<1x96x96x3xf32>, memref<1x10xf32>) -> ()
  %c0 = arith.constant 0 : index
  %score = memref.load %scores[%c0, %c0] : memref<1x10xf32>
  return %score : f32
}
