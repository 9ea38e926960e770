# An operator of ascsim, held against its plain reference on every product that can run it.
op: conv2d
products: all
params: {stride: 2, pads: [1, 0, 2, 1], pad_value: -128}
inputs:
  x: {dtype: int8, shape: [2, 20, 15, 17], random: 1}
  w: {dtype: int8, shape: [24, 20, 3, 3], random: 2}
