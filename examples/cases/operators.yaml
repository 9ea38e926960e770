# Every operator of ascsim, held against its plain reference on every product that can run it.
products: all
cases:
  - name: conv2d with a bias
    op: conv2d
    params: {dilation: 2, pads: [2, 1, 0, 2]}
    inputs:
      x: {dtype: half, shape: [1, 5, 9, 11], random: 1}
      w: {dtype: half, shape: [20, 5, 3, 3], random: 2}
      bias: {dtype: float, shape: [20], random: 3}
  - name: matmul
    op: matmul
    inputs:
      a: {dtype: half, shape: [33, 70], random: 4}
      b: {dtype: half, shape: [70, 19], random: 5}
  - name: img2col padded with -inf
    op: img2col
    params: {kernel_size: 3, stride: 2, pads: 1, pad_value: -inf}
    inputs:
      x: {dtype: half, shape: [2, 3, 8, 9], random: 6}
  - name: max pooling of negative numbers
    op: max_pool2d
    params: {kernel_size: 3, stride: 2, pads: [1, 0, 1, 0]}
    inputs:
      x: {dtype: half, shape: [2, 20, 12, 12], random: {seed: 7, low: -9, high: -1}}
  - name: average pooling without the padding
    op: avg_pool2d
    params: {kernel_size: [2, 3], stride: 1, pads: 1, count_include_pad: false}
    inputs:
      x: {dtype: float, shape: [1, 9, 6, 7], random: 8}
  - name: pad
    op: pad
    params: {pads: [1, 2, 0, 1], pad_value: -7}
    inputs:
      x: {dtype: int8, values: [[1, 2], [3, 4]]}
    outputs:
      y: {dtype: int8, values: [[-7, 1, 2, -7, -7], [-7, 3, 4, -7, -7], [-7, -7, -7, -7, -7]]}
  - name: add
    op: add
    inputs:
      a: {dtype: half, shape: [3, 5001], random: 9}
      b: {dtype: half, shape: [3, 5001], random: 10}
  - name: softmax of rows longer than UB
    op: softmax
    inputs:
      x: {dtype: float, shape: [2, 70001], random: {seed: 11, low: -8, high: 8}}
