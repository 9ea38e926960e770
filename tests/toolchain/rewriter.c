/* What the rewriter makes of each construct, and of text that only looks like one. */
#include "cc/rewriter/rewrite.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* The result without blanks, or the error. It lasts until the next call. */
static const char *rewritten(rewrite r, const char *source) {
    static ascsim_error result;
    r.error = &result;
    token_list list = tokens_read(source, strlen(source));
    if (rewrite_tokens(&r, &list)) {
        FILE *out = fmemopen(result.message, sizeof result.message, "w");
        tokens_write(&list, out);
        fclose(out);
        char *next = result.message;
        for (const char *p = next; (*next = *p); p++)
            next += *p != ' ';
    }
    tokens_free(&list);
    return result.message;
}

#define EXPECT_WITH(options, source, part)                                                                   \
    cr_expect(strstr(rewritten(options, source), part), "%s", rewritten(options, source))
#define EXPECT(source, part) EXPECT_WITH((rewrite){0}, source, part)

Test(rewriter, leaves_lookalikes_alone) {
    static const char *const sources[] = {
        "\"k<<<1>>>(\\\"__ubuf__\\\")\"", "R\"x(\")\"\nk<<<1>>>())x\"", "/*k<<<1>>>()*///k<<<1>>>()",
        "f('\"',1'000,'<')<<a<<b",        "A<B<C<int>>>(1);",           "operator<<<T>(a,b);",
        "table[host]=list[aicore];"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        cr_expect_str_eq(rewritten((rewrite){0}, sources[i]), sources[i]);
}

Test(rewriter, finds_the_whole_callee) {
    EXPECT("if (a) (*k)<<<1>>>();", "if(a)(::ascsim::Launch(");
    EXPECT("if (a) ::n::k<<<1>>>();", "),1),::n::k());");
    EXPECT("return a<b<c>>::template k<(1 > 2)><<<f<x<y>>(), 0>>>(p);",
           "f<x<y>>(),0),a<b<c>>::templatek<(1>2)>(::ascsim::loosen(p)));");
    EXPECT("k<<<1>>>(0, __null, a..., f<b, c>(), d);", "k(0,__null,a...,f<b,c>(),d)");
    EXPECT("x ? p->k[2].f<<<1>>>() : g();", "),1),p->k[2].f()):g();");
    EXPECT("k\n<<<1,\n2>>>\n(3);", "1,2),k\n\n\n(3));");
}

Test(rewriter, hoists_local_configurations) {
    EXPECT("{ static constexpr AscendC::FixpipeConfig c = {A::b, true}; }",
           "FixpipeConfigconst&c=::ascsim::constant<AscendC::FixpipeConfig,A::b,true>;");
    EXPECT("{ constexpr static NdDmaConfig c{}; }", "NdDmaConfigconst&c=::ascsim::constant<NdDmaConfig>;");
    EXPECT("{ static constexpr NdDmaConfig c = {.a = 1}; }", "NdDmaConfigc={.a=1};");
}

Test(rewriter, blames_the_users_line) {
    EXPECT("# 7 \"d\\303\\251/a \\\"b.asc\"\n\nk<<<1>>;",
           "d\303\251/a \"b.asc:8: error: a launch is written");
    EXPECT("<<<1>>>();", "a launch is written");
    EXPECT("k<<<1>>>(", "a launch is written");
    EXPECT("__global__ __mix__(2, 1) void k() {}", "__mix__ takes");
    EXPECT("{ __ubuf__ int a[1] = {0}; }", "cannot have an initializer");
    EXPECT("{ __ascsim_tiling_type(1) t; }", "GET_TILING_DATA has no struct");
}

Test(rewriter, places_only_arrays_of_values) {
    EXPECT("{ __cbuf__ P<a, b> x[2]; }", "P<a,b>(&x)[2]=::ascsim::OnChip(ASCSIM_L1,");
    EXPECT("{ extern __ubuf__ half rest[]; }", "{half(&rest)[1]=::ascsim::OnChip(ASCSIM_UB,nullptr);}");
    EXPECT("{ __ubuf__ int *p[2], q; f((__ubuf__ T *)a[1]); }", "{int*p[2],q;f((T*)a[1]);}");
    EXPECT("void f(__ubuf__ int a[8]); typedef __ubuf__ int row[8];", "voidf(inta[8]);typedefintrow[8];");
}

Test(rewriter, keeps_kernels_from_replacing_the_c_library) {
    EXPECT("extern \"C\" __global__ void floor(int *);", "extern\"C++\"voidfloor(int*);");
    EXPECT("extern \"C\" { __global__ void select(); }", "{extern\"C++\"voidselect();}");
    EXPECT("extern \"C\" __global__ void add_custom();", "extern\"C\"voidadd_custom();");
}

#define HELPERS "namespace n { template <class T> struct Op { void run(); }; void spare() { Mmad(); } }"

Test(rewriter, deduces_a_type_from_what_the_kernel_reaches) {
    EXPECT(HELPERS "__global__ void k() { n::Op<int>().run(); }", "KERNEL_VECTOR,false");
    EXPECT(HELPERS "template <class T> void n::Op<T>::run() { spare(); } __global__ void k() { op.run(); }",
           "KERNEL_CUBE");
    EXPECT(HELPERS "__global__ void k() { if (g_coreType == 1) n::spare(); }", "KERNEL_MIX_1_2");
    EXPECT_WITH((rewrite){.default_type = "CHOSEN"}, "__global__ void k() {}", "CHOSEN,false");
}

Test(rewriter, keeps_each_kernels_type_to_itself) {
    EXPECT("__global__ void a() { __ascsim_task_type(KERNEL_TYPE_AIC_ONLY); } __global__ void b() {}",
           "(\"b\",ASCSIM_KERNEL_VECTOR,false");
    EXPECT("__ascsim_selection(__ascsim_selected_type(6)); __global__ void k() {}", "KERNEL_MIX_1_1,true");
    EXPECT("__ascsim_selection(__ascsim_selected_type(0, 7)); __global__ void k() {}", "--kernel-type");
}

Test(rewriter, captures_every_named_parameter_for_two_versions) {
    EXPECT_WITH((rewrite){.per_core = true},
                "__global__ void k(uint8_t *__restrict a, const T, P<x, y> b, n::U, unsigned int, int c = d, "
                "Ts... e) {}",
                "[a,b,c,e...]()");
}

Test(rewriter, picks_the_tiling_struct_by_key) {
    EXPECT("{ __ascsim_tiling(A); __ascsim_keyed_tiling(\"TILING_KEY_VAR > 1\", B); __ascsim_tiling_type(5) "
           "t; }",
           "conditional_t<(bool)(5>1),B,A>t;");
    rewrite r = {.host_tiling =
                     "BEGIN_TILING_DATA_DEF(A) END_TILING_DATA_DEF; REGISTER_TILING_DATA_CLASS(Op, A)"
                     "BEGIN_TILING_DATA_DEF(B) END_TILING_DATA_DEF; REGISTER_TILING_DATA_CLASS(Op_5, B)"};
    EXPECT_WITH(r, "void f() { __ascsim_tiling_type(5ULL) t; }", "usingascsim::tiling::B;voidf(){Bt;}");
    EXPECT_WITH(r, "void f() { __ascsim_tiling_type(4ULL) t; }", "usingascsim::tiling::A;voidf(){At;}");
    EXPECT_WITH(r, "void f() { __ascsim_tiling_type(key()) t; }", "--tiling-key");
    EXPECT_WITH(r, "void f() { {} A a; }", "usingascsim::tiling::A;");
    cr_expect_str_eq(rewritten(r, "struct A {}; A a;"), "structA{};Aa;");
}
