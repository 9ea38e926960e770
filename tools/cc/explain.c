/* Tells a use of a vendor's API that ascsim lacks from a mistake in the program. */
#include "cc/compile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *layer, *patterns;
} layers[] = {
    {"the register API", "Reg MicroAPI RegTensor MaskReg UnalignReg* AddrReg __simd_vf__ __simd_callee__ "
                         "__VEC_SCOPE__ VF_CALL asc_vf_call vector_bool vector_half vector_float vector_*_t "
                         "asc_create_mask* asc_update_mask* asc_loadalign* asc_storealign*"},
    {"SIMT", "Simt __simt_vf__ __simt_callee__ __launch_bounds__ LAUNCH_BOUND threadIdx blockIdx blockDim "
             "gridDim dim3"},
    {"the compiler's own instruction set",
     "copy_*_to_* load_cbuf_to_* load_gm_to_* img2col* vconv_* vcmp* vector_dup vadd vadds vsub vmul vmuls "
     "vdiv vmax vmin vexp vln vabs vsel vbrcb "
     "vcadd vcmax vcmin vcgadd vcgmax vcgmin vgather vreducev2 mad set_cmpmask set_mov_pad_val"},
    {"the Tensor API",
     "Te *LayoutPtn MakeShape MakeCoord MakeTensor MakeLayout MakeFrameLayout MakeMemPtr MakeCopy MakeMmad"},
    {"the high-level API",
     "Matmul* *MatmulTiling GetMMConfig GetMDLConfig GetNormalConfig "
     "GetMatmulApiTiling CFG_NORM CFG_MDL REGIST_MATMUL_OBJ* "
     "REGIST_CUBE_OBJ* CubeResGroupHandle KfcWorkspace Hccl* Hcomm* Conv3[dD]* ConvApi "
     "ConvCommonApi ConvBackpropApi "
     "Get*TmpSize Get*TmpBufferFactorSize *TilingFunc ReducePattern CubeFormat "
     "*Soft[Mm]ax* *Norm *NormGrad* *Norm*Tiling Normalize* Welford* "
     "Acosh Asinh Atanh SinCos Rint Clamp CumSum* Digamma Lgamma Fma Fmod Hypot IsFinite IsInf IsNan "
     "Where Bitwise* Logical* FasterGelu* GeGLU ReGlu Ascend*[Qq]uant* AntiQuant* Quantize* Dequant* "
     "Mean* ReduceAll ReduceAny ReduceMean ReduceProd ReduceXorSum TopK* Topk* "
     "SortConfig ErfConfig SinConfig CosConfig TanhConfig PowerConfig ClampConfig "
     "Pad PadParams PadTiling UnPad* BroadcastTiling GetBroadcastTilingInfo DropOut* "
     "SelectWithBytesMask* TransData* ConfusionTranspose* Philox*"},
};

static const char *const unknown_name_phrases[] = {
    "not a member of",   "not declared",    "not been declared", "does not name a",
    "not a namespace",   "no member named", "undeclared ident",  "unknown type name",
    "no template named", "no type named",   "no arguments to"};

static const char *layer_of(const char *name) {
    const char *layer = NULL;
    for (size_t i = 0; !layer && i < COUNT_OF(layers); i++)
        layer = word_matches(name, layers[i].patterns) ? layers[i].layer : NULL;
    return layer;
}

/* One line of output without its colours. */
static char *plain_line(const char *line) {
    char *plain = text_format("%.*s", (int)strcspn(line, "\n"), line), *next = plain;
    for (const char *p = plain; *p; p += *p != 0)
        if (*p == '\033')
            p += strcspn(p, "mK");
        else
            *next++ = *p;
    *next = 0;
    return plain;
}

/* The name that an error says is unknown: the last part of its first quotation. */
static char *unknown_name(const char *message) {
    bool unknown = false;
    for (size_t i = 0; i < COUNT_OF(unknown_name_phrases); i++)
        unknown |= strstr(message, unknown_name_phrases[i]) != NULL;
    const char *name = unknown ? strpbrk(message, "'\xE2") : NULL;
    if (!name)
        return NULL;
    size_t length = 0;
    do {
        for (name += length; *name && !isalpha((unsigned char)*name) && *name != '_';)
            name++;
        for (length = 0; isalnum((unsigned char)name[length]) || name[length] == '_';)
            length++;
    } while (name[length] == ':');
    return text_format("%.*s", (int)length, name);
}

void explain_messages(const cc_command *c, const char *messages) {
    words named = {0};
    for (const char *next = messages; *next; next = strchrnul(next, '\n'), next += *next != 0) {
        char *line = plain_line(next), *error = strstr(line, ": error: ");
        char *name = error ? unknown_name(error) : NULL;
        const char *layer = name && !words_have(&named, name) ? layer_of(name) : NULL;
        if (layer) {
            *error = 0;
            char *column = strrchr(line, ':');
            fprintf(
                stderr,
                "%.*s: error: %s is part of %s, which is not implemented in ascsim yet [not-implemented]\n",
                (int)((column ? column : error) - line), line, name, layer);
            words_add(&named, name);
        }
        free(name);
        free(line);
    }
    fputs(named.count && !c->verbose ? "  note: ascsim-cc --verbose shows the compiler's own messages\n"
                                     : messages,
          stderr);
    if (c->kernel && strstr(messages, "<--kernel>:1:"))
        fputs("  note: --kernel names a function of the first source, and a template with its arguments, as "
              "in 'add<half, 1>'\n",
              stderr);
    words_free(&named);
}

void explain_preprocessing(const cc_command *c, const char *messages) {
    fputs(messages, stderr);
    if (!c->tiling_key && strstr(messages, "error: ") &&
        (strstr(messages, "TILING_KEY_VAR") || strstr(messages, "TILING_KEY_IS")))
        fputs("  note: #if needs the tiling key as a constant; give it with --tiling-key\n", stderr);
}
