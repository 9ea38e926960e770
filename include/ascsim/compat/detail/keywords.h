/* Ascend C's qualifiers. ascsim-cc reads and removes some; to a host compiler alone they all mean nothing. */
#pragma once

#ifdef ASCSIM_REWRITING
#define ASCSIM_KEYWORD(word) word
#else
#define ASCSIM_KEYWORD(word)
#endif

#define __global__ ASCSIM_KEYWORD(__global__)
#define __vector__ ASCSIM_KEYWORD(__vector__)
#define __cube__ ASCSIM_KEYWORD(__cube__)
#define __mix__(...) ASCSIM_KEYWORD(__mix__(__VA_ARGS__))
#define __ubuf__ ASCSIM_KEYWORD(__ubuf__)
#define __cbuf__ ASCSIM_KEYWORD(__cbuf__)
#define __ca__ ASCSIM_KEYWORD(__ca__)
#define __cb__ ASCSIM_KEYWORD(__cb__)
#define __cc__ ASCSIM_KEYWORD(__cc__)
#define __fbuf__ ASCSIM_KEYWORD(__fbuf__)
#define __biasbuf__ ASCSIM_KEYWORD(__biasbuf__)
#define __BLOCK_LOCAL__ ASCSIM_KEYWORD(__BLOCK_LOCAL__)

#define __aicore__
#define __kfc_workspace__
#define __tiling_data_ptr__
#define __schedmode__(mode)
#define __host__
#define __host_aicore__
#define __gm__
#define __forceinline__ inline

/* Spelt as sources spell it when they define it again. */
// clang-format off
#define GM_ADDR __gm__ uint8_t*
// clang-format on
