# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: atlas-train
title: Atlas training
aliases: [dav-1001, dav-c100, Ascend910]
socs: [Ascend910A, Ascend910ProA, Ascend910PremiumA, Ascend910B=30, Ascend910ProB=30]
compile:
  arch: 1001
  macros: [__CCE_AICORE__=100, __DAV_C100__]
cores:
  count: 32
buffers:
  ub: 256 KiB
  ub_scratch: 248 KiB  # headers
  l1: 1 MiB
  l0a: 64 KiB
  l0b: 64 KiB
  l0c: 256 KiB
  system_workspace: 2 MiB
positions:
  c1: ub
  c2: l0c
  co2: ub
cube:
  l0a_layout: zz
float:
  overflow: saturate
sync:
  event_ids: 4
  fix_pipe: false
  tpipe_primes_m_mte1: false  # headers
copy:
  fill_whole_fractals: true
  fill_into: l0  # headers
load3d:
  pad_byte: sign-fills-upper-lane  # headers
  pad_word: zero  # headers
  second_fmatrix: false  # headers
  long_filters: false  # headers
  ub_destination: true  # headers
apis:
  Abs: half float
  Add: half int32 float
  Adds: half float
  Div: half float
  Exp: half float
  Ln: half float
  Max: half int32 float
  Min: half int32 float
  Mul: half int32 float
  Muls: half float
  Reciprocal: half float
  Relu: half
  Rsqrt: half float
  Sqrt: half float
  Sub: half int32 float
  Axpy: half+half>half float+float>float half+half>float
  ReduceDataBlock: half
  ReduceMax: half
  ReduceMin: half
  ReducePairElem: half
  ReduceRepeat: half
  ReduceSum: half
  MrgSort4: half
  ProposalConcat: half
  ProposalExtract: half
  RpSort16: half
  SetVectorMask: yes
  Duplicate: int16 uint16 half bfloat16 int32 uint32 float
  TransDataTo5HD: int8 uint8 int16 uint16 half
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: unlisted
  Transpose.nchw-nhwc: unlisted
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  Compare:
    types: half float
    second: int8 uint8
  Select:
    types: half float
    second: uint8 uint16 uint32 uint64
  Cast:  # float>int32 and the scaled int32>half: headers
    int8>half/none uint8>half/none int16>half/none half>int8/floor/ceil/round/trunc/none
    half>uint8/floor/ceil/round/trunc/none half>int32/rint/floor/ceil/round/trunc half>float/none int32+half>half
    int32>float/none float>half/odd/none float>int32/rint/floor/ceil/round/trunc
  And: int16 uint16
  Not: int16 uint16
  Or: int16 uint16
  Conv2D.deprecated: int8+int8>int32 half+half>float half+half>half
  Gemm.deprecated: int8+int8>int32 half+half>float half+half>half
  Mmad: uint8+uint8>uint32 int8+int8>int32 uint8+int8>int32 half+half>half half+half>float
  LoadData.2d: uint8 int8 uint16 int16 half
  LoadData.3d-v1: int8 uint8 half
  LoadData.2d.gm-to-l1: uint8 int8 uint16 int16 half
  DataCopy.gm-to-l1.count: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopy.gm-to-l1.strided: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  Fill: half
  DataCopy.l0c-to-ub:  # undocumented, but the only way out of L0C; from the headers
    half>half float>float int32>int32 uint32>uint32 float>half
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  PipeBarrier: yes
  SetFlag: yes
  WaitFlag: yes
  TQueSync.SetFlag: yes
  TQueSync.WaitFlag: yes
  IBSet: yes
  IBWait: yes
  SyncAll.soft: yes
  DisableDmaAtomic: yes
  SetAtomicAdd: float
  LoadData.2d.gm-to-l0: uint8 int8 uint16 int16 half
  DataCopy.ub-to-l0c: half>half float>float int32>int32 uint32>uint32 half>float  # headers
  DataCopyL1ToUB.l1-to-ub: unlisted  # the headers implement it
  DataCopy.ub-to-l1.count: unlisted  # the headers implement it
  DataCopy.ub-to-l1.strided: unlisted  # the headers implement it
