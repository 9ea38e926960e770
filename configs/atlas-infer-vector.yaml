# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: atlas-infer-vector
title: Atlas inference, Vector Core
aliases: [dav-m200-vec]
socs: [Ascend310P3, Ascend310P5, Ascend310P7, Ascend310P1=8]
compile:
  arch: 2002
  macros: [__CCE_AICORE__=200, __DAV_M200_VEC__]
cores:
  count: 7
  further_vector: 7
buffers:
  ub: 256 KiB
  ub_scratch: 248 KiB  # headers
  system_workspace: 2 MiB
positions:
  c1: ub
  co2: ub
float:
  overflow: inf-nan
sync:
  fix_pipe: false
  tpipe_primes_m_mte1: false  # headers
  tpipe_cleans_cache: true  # headers
# The pages list almost nothing for this core, yet the guide runs vector kernels on it: hence `unlisted`.
gather:
  mask_counts: all-repeats  # as its AI Core
  patterns: 6  # as its AI Core
transpose:
  needs_scratch: false  # as its AI Core
apis:
  Abs: unlisted
  Add: unlisted
  Adds: unlisted
  BilinearInterpolation: unlisted
  Div: unlisted
  Exp: unlisted
  LeakyRelu: unlisted
  Ln: unlisted
  Max: unlisted
  Maxs: unlisted
  Min: unlisted
  Mins: unlisted
  Mul: unlisted
  Muls: unlisted
  Reciprocal: unlisted
  Relu: unlisted
  Rsqrt: unlisted
  Sqrt: unlisted
  Sub: unlisted
  AddDeqRelu: unlisted
  AddRelu: unlisted
  AddReluCast: unlisted
  Axpy: unlisted
  CastDequant: unlisted
  FusedMulAdd: unlisted
  MulAddDst: unlisted
  MulAddRelu: unlisted
  MulCast: unlisted
  SubRelu: unlisted
  SubReluCast: unlisted
  ReduceDataBlock: unlisted
  ReduceMax: unlisted
  ReduceMin: unlisted
  ReducePairElem: unlisted
  ReduceRepeat: unlisted
  ReduceSum: unlisted
  GetReduceRepeatMaxMinSpr: unlisted
  GetMrgSortResult: unlisted
  MrgSort4: unlisted
  ProposalConcat: unlisted
  ProposalExtract: unlisted
  RpSort16: unlisted
  ResetMask: unlisted
  SetMaskCount: unlisted
  SetMaskNorm: unlisted
  SetVectorMask: unlisted
  Brcb: unlisted
  CreateVecIndex: unlisted
  Duplicate: unlisted
  VectorPadding: unlisted
  TransDataTo5HD: unlisted
  Transpose: unlisted
  Transpose.nd2nd-b16: unlisted
  Transpose.nchw-nhwc: unlisted
  DataCopy.gm-to-ub.nd2nz: unlisted
  DataCopy.gm-ub.slice: unlisted
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-gm.nz2nd: unlisted
  DataCopy.ub-to-ub.count: unlisted
  DataCopy.ub-to-ub.strided: unlisted
  Compare: unlisted
  Compares: unlisted
  Compare.to-register: unlisted
  GatherMask: unlisted
  GetCmpMask: unlisted
  Select: unlisted
  SetCmpMask: unlisted
  Gather: unlisted
  Scatter: unlisted
  Cast: unlisted
  SetDeqScale: unlisted
  And: unlisted
  Not: unlisted
  Or: unlisted
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  PipeBarrier: yes  # undocumented, but every queue relies on it
  SetFlag: yes  # undocumented, but every queue relies on it
  WaitFlag: yes  # undocumented, but every queue relies on it
  ReduceRepeat.index-value: unlisted
  ShiftRight.round: unlisted
