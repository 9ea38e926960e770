# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: ascend-950
title: Ascend 950PR and 950DT
aliases: [dav-3510, dav-c310, dav-c310-cube, dav-c310-vec, Ascend950, Ascend910_95]
socs: [Ascend950PR_9599, "Ascend950??_959?", Ascend950DT_95A1, Ascend950DT_95A2, "Ascend950??_958?=32",
       "Ascend950??_957?=28", Ascend950DT_950x=8, Ascend950DT_950y=8, Ascend950PR_950z=4,
       "Ascend910_959?", "Ascend910_958?=32", "Ascend910_957?=28", Ascend910_950z=4]
compile:
  arch: 3510
  macros: [__CCE_AICORE__=310, __DAV_C310__]
  cube_macros: [__DAV_CUBE__, __DAV_C310_CUBE__]
  vector_macros: [__DAV_VEC__, __DAV_C310_VEC__]
cores:
  count: 36
  vectors_per_cube: 2
buffers:
  ub: 248 KiB
  ub_scratch: 248 KiB  # headers
  l1: 512 KiB
  l0a: 64 KiB
  l0b: 64 KiB
  l0c: 256 KiB
  bias: 4 KiB
  fixpipe: 6 KiB
  l0a_mx: 4 KiB
  l0b_mx: 4 KiB
  system_workspace: 16 MiB
cube:
  l0a_layout: nz
  gemv_can_be_disabled: true
  hf32_mantissa_bits: 10
  nd_stride_unit: rows
  quant_shift: false
  load2d_through_v2: true  # headers
  scales_wide_floats: true
  nz_stride_unit: elements  # headers
float:
  overflow: inf-nan
  overflow_switch: true
  flush_subnormals: true
sync:
  mutex_ids: 28
  cross_core_modes: [0, 1, 2, 4]
  cross_core_wait: named-pipe
  vector_in_order: true
  drops_foreign_events: true
copy:
  filler: pad-value  # the vendor's example; the page says the first element
  fill_into: l1
  aipp_into: ub
  wide_fields: true  # the DataCopyPad and DN2NZ pages
  bias_unit: 32  # the page on L1 to the bias table
load3d:
  pad_byte: replicate  # headers
  pad_word: low-16  # headers: the value passes through a 16-bit variable
  init_resets_padding: true
  second_padding: true
  repeat_has_dst_stride: true  # headers
  checked_alignment: everything  # headers
vector:
  software_mask: true  # headers
  init_resets_mask: true  # headers
  compare_obeys_mask: true  # Compare page
reduce:
  count_sum_order: fold-short
  extremum_needs_scratch: false
  masked_out_group: identity
gather:
  short_indexes: true
apis:
  Abs:
    types: int8 int16 half int32 float int64
    count-only: int8 int64
    second: complex32 complex64
  Add:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 complex64
    count-only: int8 uint8 complex32 int64 uint64 complex64
  Adds:
    types: int8 uint8 int16 half bfloat16 int32 float complex32 int64 uint64 complex64
    count-only: int8 uint8 complex32 int64 uint64 complex64
  Adds.flexible-scalar:
    types: uint8 int8 half bfloat16 int16 float int32 uint64 int64 complex32 complex64
    count-only: int8 uint8 uint64 int64 complex32 complex64
  BilinearInterpolation: half
  Div:
    types: int16 uint16 half int32 uint32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Div.config:
    types: int16 uint16 half int32 uint32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Divs.flexible-scalar:
    types: half float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Exp: half float
  Exp.config: half float
  LeakyRelu: half float
  Ln: half float
  Ln.config: half float
  Max:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Maxs:
    types: int8 uint8 int16 half bfloat16 int32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Maxs.flexible-scalar:
    types: int8 uint8 int16 half bfloat16 int32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Min:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Mins:
    types: int8 uint8 int16 half bfloat16 int32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Mins.flexible-scalar:
    types: int8 uint8 int16 half bfloat16 int32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Mul:
    types: int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Mull: int32 uint32
  Muls:
    types: int16 half bfloat16 int32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Muls.flexible-scalar:
    types: int16 half bfloat16 int32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  Neg: int8 int16 half int32 float int64
  Prelu: half float
  Reciprocal:
    types: half float int64 uint64
    count-only: int64 uint64
  Reciprocal.config:
    types: half float int64 uint64
    count-only: int64 uint64
  Relu:
    types: half int32 float int64
    count-only: int64
  Rsqrt: half float
  Rsqrt.config: half float
  Sqrt: half float
  Sqrt.config: half float
  Sub:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 complex64
    count-only: int8 uint8 complex32 int64 uint64 complex64
  Subs.flexible-scalar:
    types: int16 half bfloat16 int32 float complex32 int64 uint64 complex64
    count-only: complex32 int64 uint64 complex64
  AbsSub: half float
  AddDeqRelu: int32>half
  AddRelu:
    types: int16 half float int64 uint64
    count-only: int64 uint64
  AddReluCast:
    types: half>int8 int16>int8 float>half int64>float int64>int32
    count-only: int64>int32
  Axpy:
    types:
      half+half>half float+float>float half+half>float int64+int64>int64 uint64+uint64>uint64
      bfloat16+bfloat16>bfloat16
    count-only: int64 uint64
  CastDequant: int32>half int16>int8 int16>uint8
  ExpSub: half float
  FusedMulAdd:
    types: half bfloat16 float int64 uint64
    count-only: uint64 int64
  MulAddDst:
    types: half+half>half float+float>float half+half>float int64+int64>int64 uint64+uint64>uint64
    count-only: int64 uint64
  MulAddRelu:
    types: half float int64 uint64
    count-only: int64 uint64
  MulCast:
    types: half>int8 half>uint8 int64>float int64>int32
    count-only: int64>float int64>int32
  MulsCast:
    types: float
    second: half
  SubRelu:
    types: int16 half float int64 uint64
    count-only: uint64 int64
  SubReluCast:
    types: half>int8 int16>int8 float>half int64>float int64>int32
    count-only: int64>float int64>int32
  ReduceDataBlock: half float
  ReduceMax:
    types: int16 uint16 half int32 uint32 float int64 uint64
    count-only: int64 uint64
  ReduceMin:
    types: int16 uint16 half int32 uint32 float int64 uint64
    count-only: int64 uint64
  ReducePairElem: half float
  ReduceRepeat:
    int16 uint16 half int32 uint32 float int16>int32 int32>int32 uint16>uint32 uint32>uint32 half>half float>float
  ReduceSum:
    types: half float int64 uint64
    count-only: int64 uint64
  GetReduceRepeatSumSpr: half float
  GetMrgSortResult: yes
  MrgSort: half float
  Sort32: half+uint32>half float+uint32>float
  ResetMask: yes
  SetMaskCount: yes
  SetMaskNorm: yes
  SetVectorMask: yes
  Brcb: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
  CreateVecIndex:
    types: int8 int16 half int32 float int64
    count-only: int8 int64
  Duplicate:
    types:
      bool int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32
      float complex32 int64 uint64 complex64
    count-only:
      bool int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e5m2 fp8_e4m3fn fp8_e8m0 complex32 int64 uint64 complex64
  TransDataTo5HD: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: int16 uint16 half
  Transpose.nchw-nhwc:
    int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int4 int16 uint16 half bfloat16 int32 uint32
    float complex32
  DataCopy.gm-to-ub.nddma:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopy.gm-to-ub.nd2nz:
    bool int8 uint8 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float complex32
  DataCopyPad.gm-to-ub:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopyPad.gm-to-ub.padding-mode:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopy.gm-ub.slice:
    bool int8 uint8 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  DataCopy.gm-ub.count: b8 b16 b32 b64
  DataCopy.gm-ub.strided: b8 b16 b32 b64
  DataCopy.ub-to-gm.nz2nd:
    bool int8 uint8 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  DataCopyPad.ub-to-gm:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopyPad.ub-to-gm.padding-mode:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  NdDmaDci: yes
  ResetLoopModePara: yes
  SetLoopModePara: yes
  SetPadValue: bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  Copy.ub-to-ub.masked:
    int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float
    int64 uint64
  Copy.ub-to-ub.count:
    int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float
    int64 uint64
  DataCopy.ub-to-ub.count:
    bool int8 uint8 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  DataCopy.ub-to-ub.strided:
    bool int8 uint8 hifloat8 fp8_e8m0 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  DeInterleave: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
  Interleave: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
  Compare:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
    count-only: int8 uint8 int64 uint64 double
    second: int8 uint8
  Compares:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
    eq-only: double
    count-only: int8 uint8 uint64 int64 double
    second: uint8
  Compares.flexible-scalar:
    types: int8 uint8 int16 uint16 half bfloat16 float int32 uint32 int64 uint64 double
    second: uint8
    eq-only: double
    count-only: int8 uint8 uint64 int64 double
  Compare.to-register: half float
  GatherMask:
    int8+uint8>int8 uint8+uint8>uint8 int16+uint16>int16 uint16+uint16>uint16 half+uint16>half
    bfloat16+uint16>bfloat16 int32+uint32>int32 uint32+uint32>uint32 float+uint32>float
  GetCmpMask: b8 b16 b32
  Select:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 complex64
    count-only: int8 uint8 complex32 int64 uint64 complex64
    second: uint8 uint16 uint32 uint64
  Select.flexible-scalar:
    types: int8 uint8 int16 uint16 half bfloat16 float int32 uint32 complex32 int64 uint64 complex64
    count-only: int8 uint8 uint64 int64 complex32 complex64
  SetCmpMask: b8 b16 b32 b64
  Gather:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
    count-only: int8 uint8
  Gatherb: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
  Scatter:
    types: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64
    count-only: int8 uint8
  Cast:  # CAST_NONE for five inexact pairs: headers
    int4>int16/none int4>half/none int4>bfloat16/none int8>int16/none int8>half/none int8>int32/none uint8>uint16/none
    uint8>half/none uint8>uint32/none fp4_e2m1>bfloat16/none fp4_e1m2>bfloat16/none hifloat8>half/none
    hifloat8>float/none fp8_e5m2>float/none fp8_e4m3fn>float/none int16>int4/none int16>uint8/none
    int16>half/rint/floor/ceil/round/trunc/none int16>int32/none int16>uint32/none int16>float/none uint16>uint8/none
    uint16>uint32/none half>int4/rint/floor/ceil/round/trunc/none half>int8/rint/floor/ceil/round/trunc/none
    half>uint8/rint/floor/ceil/round/trunc/none half>hifloat8/round/hybrid half>int16/rint/floor/ceil/round/trunc
    half>bfloat16/rint/floor/ceil/round/trunc half>int32/rint/floor/ceil/round/trunc half>float/none
    bfloat16>fp4_e2m1/rint/floor/ceil/round/trunc bfloat16>fp4_e1m2/rint/floor/ceil/round/trunc
    bfloat16>half/rint/floor/ceil/round/trunc bfloat16>int32/rint/floor/ceil/round/trunc bfloat16>float/none
    int32>uint8/none int32>int16/none int32>uint16/none int32+half>half int32>float/rint/floor/ceil/round/trunc/none
    int32>int64/none uint32>uint8/none uint32>int16/none uint32>uint16/none float>hifloat8/round/hybrid
    float>fp8_e5m2/rint float>fp8_e4m3fn/rint float>int16/rint/floor/ceil/round/trunc
    float>half/rint/floor/ceil/round/trunc/odd/none float>bfloat16/rint/floor/ceil/round/trunc
    float>int32/rint/floor/ceil/round/trunc float>float/rint/floor/ceil/round/trunc
    float>int64/rint/floor/ceil/round/trunc complex32>complex64/none int64>int32/none
    int64>float/rint/floor/ceil/round/trunc int64>double/rint/floor/ceil/round/trunc
    double>bfloat16/rint/floor/ceil/round/trunc double>int32/trunc double>float/rint/floor/ceil/round/trunc
    double>int64/trunc complex64>complex32/rint/floor/ceil/round/trunc/odd/none
    complex64>complex64/rint/floor/ceil/round/trunc
  Truncate: half float bfloat16
  SetDeqScale: yes
  And:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    count-only: int8 uint8 int64 uint64
  Ands:
    types: int16 uint16 int64 uint64
    count-only: int64 uint64
  Not:
    types: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64
    count-only: int8 uint8 int64 uint64
  Or:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    count-only: int8 uint8 int64 uint64
  Ors:
    types: int16 uint16 int64 uint64
    count-only: int64 uint64
  ShiftLeft:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    count-only: int8 uint8 int64 uint64
  ShiftLeft.tensor-shift:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    second: int8 int16 int32 int64
  ShiftRight:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    count-only: int8 uint8 int64 uint64
  ShiftRight.tensor-shift:
    types: int8 uint8 int16 uint16 int32 uint32 int64 uint64
    second: int8 int16 int32 int64
  Mmad:
    int8+int8>int32 half+half>float float+float>float bfloat16+bfloat16>float fp8_e4m3fn+fp8_e4m3fn>float
    fp8_e4m3fn+fp8_e5m2>float fp8_e5m2+fp8_e4m3fn>float fp8_e5m2+fp8_e5m2>float hifloat8+hifloat8>float
  Mmad.bias:
    int8+int8+int32>int32 half+half+float>float float+float+float>float bfloat16+bfloat16+float>float
    fp8_e4m3fn+fp8_e4m3fn+float>float fp8_e4m3fn+fp8_e5m2+float>float fp8_e5m2+fp8_e4m3fn+float>float
    fp8_e5m2+fp8_e5m2+float>float hifloat8+hifloat8+float>float
  MmadBitMode:
    int8+int8>int32 half+half>float float+float>float bfloat16+bfloat16>float fp8_e4m3fn+fp8_e4m3fn>float
    fp8_e4m3fn+fp8_e5m2>float fp8_e5m2+fp8_e4m3fn>float fp8_e5m2+fp8_e5m2>float hifloat8+hifloat8>float
  MmadBitMode.bias:
    int8+int8+int32>int32 half+half+float>float float+float+float>float bfloat16+bfloat16+float>float
    fp8_e4m3fn+fp8_e4m3fn+float>float fp8_e4m3fn+fp8_e5m2+float>float fp8_e5m2+fp8_e4m3fn+float>float
    fp8_e5m2+fp8_e5m2+float>float hifloat8+hifloat8+float>float
  MmadBitMode.mx:
    fp4_e1m2+fp4_e1m2+fp8_e8m0>float fp4_e2m1+fp4_e1m2+fp8_e8m0>float fp4_e1m2+fp4_e2m1+fp8_e8m0>float
    fp4_e2m1+fp4_e2m1+fp8_e8m0>float fp8_e4m3fn+fp8_e4m3fn+fp8_e8m0>float fp8_e4m3fn+fp8_e5m2+fp8_e8m0>float
    fp8_e5m2+fp8_e4m3fn+fp8_e8m0>float fp8_e5m2+fp8_e5m2+fp8_e8m0>float
  MmadBitMode.mx.bias:
    fp4_e1m2+fp4_e1m2+fp8_e8m0+float>float fp4_e2m1+fp4_e1m2+fp8_e8m0+float>float
    fp4_e1m2+fp4_e2m1+fp8_e8m0+float>float fp4_e2m1+fp4_e2m1+fp8_e8m0+float>float
    fp8_e4m3fn+fp8_e4m3fn+fp8_e8m0+float>float fp8_e4m3fn+fp8_e5m2+fp8_e8m0+float>float
    fp8_e5m2+fp8_e4m3fn+fp8_e8m0+float>float fp8_e5m2+fp8_e5m2+fp8_e8m0+float>float
  MmadMx:
    fp4_e1m2+fp4_e1m2+fp8_e8m0>float fp4_e2m1+fp4_e1m2+fp8_e8m0>float fp4_e1m2+fp4_e2m1+fp8_e8m0>float
    fp4_e2m1+fp4_e2m1+fp8_e8m0>float fp8_e4m3fn+fp8_e4m3fn+fp8_e8m0>float fp8_e4m3fn+fp8_e5m2+fp8_e8m0>float
    fp8_e5m2+fp8_e4m3fn+fp8_e8m0>float fp8_e5m2+fp8_e5m2+fp8_e8m0>float
  MmadMx.bias:
    fp4_e1m2+fp4_e1m2+fp8_e8m0+float>float fp4_e2m1+fp4_e1m2+fp8_e8m0+float>float
    fp4_e1m2+fp4_e2m1+fp8_e8m0+float>float fp4_e2m1+fp4_e2m1+fp8_e8m0+float>float
    fp8_e4m3fn+fp8_e4m3fn+fp8_e8m0+float>float fp8_e4m3fn+fp8_e5m2+fp8_e8m0+float>float
    fp8_e5m2+fp8_e4m3fn+fp8_e8m0+float>float fp8_e5m2+fp8_e5m2+fp8_e8m0+float>float
  SetHF32Mode: yes
  SetHF32TransMode: yes
  SetMMColumnMajor: yes
  SetMMRowMajor: yes
  DataCopy.l1-to-bias-table:
    types: half bfloat16 int32 float
    second: int32 float
  DataCopy.l1-to-fixpipe-buffer:
    types: uint64
    second: uint64
  LoadDataWithStride:  # 8-bit types to L0B: the vendor's example
    int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float
  LoadDataWithTranspose: int8 uint8 half bfloat16 int32 uint32 float
  LoadData.2d: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  LoadData.2d-bitmode: int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e5m2 fp8_e4m3fn half bfloat16 int32 uint32 float
  LoadData.2d-mx: fp4_e2m1 fp4_e1m2 fp8_e5m2 fp8_e4m3fn
  LoadData.2d-v2: int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e5m2 fp8_e4m3fn half bfloat16 int32 uint32 float
  LoadData.3d-v2.l0a:  # int16 and uint16: headers
    int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float
  LoadData.3d-v2.l0b: int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn int16 uint16 half bfloat16 int32 uint32 float
  LoadData.3d-v2.transposed: b8 b16 b32
  LoadData.3d-bitmode: int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn half bfloat16 int32 uint32 float
  LoadData.2d-v2.gm-to-l1: uint8 int8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e5m2 fp8_e4m3fn half bfloat16 uint32 int32 float
  LoadData.2d.gm-to-l1: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  DataCopy.gm-to-l1.count: b8 b16 b32 b64
  DataCopy.gm-to-l1.dn2nz: int8 uint8 fp4_e2m1 fp4_e1m2 int16 uint16 int32 uint32 half bfloat16 float
  DataCopy.gm-to-l1.nd2nz:
    bool int8 uint8 fp4_e2m1 fp4_e1m2 hifloat8 fp8_e5m2 fp8_e4m3fn fp8_e8m0 int16 uint16 half bfloat16 int32 uint32
    float complex32
  DataCopyPad.gm-to-l1:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopy.gm-to-l1.strided: b8 b16 b32 b64
  DataCopy.ub-to-l1.count:
    bool int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn fp8_e8m0 int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  DataCopy.ub-to-l1.nd2nz:
    bool int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn fp8_e8m0 int16 uint16 half bfloat16 int32 uint32 float complex32
  DataCopyPad.ub-to-l1:
    bool int8 uint8 int16 uint16 half bfloat16 int32 uint32 float complex32 int64 uint64 double complex64
  DataCopy.ub-to-l1.strided:
    bool int8 uint8 hifloat8 fp8_e5m2 fp8_e4m3fn fp8_e8m0 int16 uint16 half bfloat16 int32 uint32 float complex32
    int64 uint64 double complex64
  Fill: int16 uint16 half bfloat16 int32 uint32 float
  LoadImageToLocal: int8 uint8 half
  SetAippFunctions: yes
  SetFmatrix: yes
  SetFmatrixBitMode: yes
  SetLoadDataPaddingValue: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  SetLoadDataRepeat: yes
  SetLoadDataRepeatWithStride: yes
  DataCopy.l0c-to-gm:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  Fixpipe.l0c-to-gm:
    float>int8 float>uint8 float>hifloat8 float>fp8_e4m3fn float>half float>bfloat16 float>float int32>int8
    int32>uint8 int32>half int32>bfloat16 int32>int32
  DataCopy.l0c-to-l1:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  Fixpipe.l0c-to-l1:
    float>int8 float>uint8 float>hifloat8 float>fp8_e4m3fn float>half float>bfloat16 float>float int32>int8
    int32>uint8 int32>half int32>bfloat16 int32>int32
  Fixpipe.l0c-to-ub:
    float>int8 float>uint8 float>hifloat8 float>fp8_e4m3fn float>half float>bfloat16 float>float int32>int8
    int32>uint8 int32>half int32>bfloat16 int32>int32
  DataCopyL1ToUB.l1-to-ub: b8 b16 b32 b64
  SetFixPipeConfig: uint64
  SetFixpipeNz2ndFlag: yes
  SetFixpipePreQuantFlag: uint64
  SetNextTaskStart: yes
  WaitPreTaskEnd: yes
  AllocMutexID: yes
  DataSyncBarrier: yes
  Mutex.Lock: yes
  Mutex.Unlock: yes
  PipeBarrier: yes
  ReleaseMutexID: yes
  SetFlag: yes
  WaitFlag: yes
  TQueSync.SetFlag: yes
  TQueSync.WaitFlag: yes
  CrossCoreSetFlag: yes
  CrossCoreWaitFlag: yes
  IBSet: yes
  IBWait: yes
  InitDetermineComputeWorkspace: yes
  NotifyNextBlock: yes
  SyncAll.soft: yes
  SyncAll.hard: yes
  SyncAll.hard.config: yes
  WaitPreBlock: yes
  AtomicAdd: int32 uint32 float int64 uint64
  AtomicCas: uint32 uint64
  AtomicExch: uint32 uint64
  AtomicMax: int32 uint32 float int64 uint64
  AtomicMin: int32 uint32 float int64 uint64
  DisableDmaAtomic: yes
  GetStoreAtomicConfig: yes
  SetAtomicAdd: int8 int16 half bfloat16 int32 float
  SetAtomicMax: int8 int16 half bfloat16 int32 float
  SetAtomicMin: int8 int16 half bfloat16 int32 float
  SetAtomicType: int8 int16 half bfloat16 int32 float
  SetStoreAtomicConfig: int8 int16 half bfloat16 int32 float
  ReduceRepeat.index-value: yes
  ReduceRepeat.only-value: yes
  ReduceRepeat.only-index: yes
  GetSpr: yes
  SetCtrlSpr: yes
  SetCtrlSpr.other-bits: yes
  Fixpipe.nz2dn: yes
  Fixpipe.nz2nd-to-l1: yes
  asc_enable_hif8: yes
  Duplicate.tensor: yes
  GroupBarrier: yes
