# The vendor's many header names, each generated as one #include of the header that covers it here. They land in
# include/ascsim-aliases. Headers of the layers that ascsim lacks are among them, so including those works.
set(ascsim_aliases "${PROJECT_BINARY_DIR}/include/ascsim-aliases")

# Every name in every folder, where "." is the top.
function(ascsim_alias target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "IN;NAMES")
  list(TRANSFORM target REPLACE ".+" "#include <\\0>\n")
  list(JOIN target "" text)
  foreach(folder ${arg_IN})
    foreach(name ${arg_NAMES})
      file(CONFIGURE OUTPUT "${ascsim_aliases}/${folder}/${name}.h" CONTENT "${text}" @ONLY)
    endforeach()
  endforeach()
endfunction()

set(interfaces atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe limits
               list_tensor mm proposal scalar set_atomic swap_mem sys_var utils vec_binary vec_binary_scalar
               vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast
               vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM interfaces REPLACE ".+" "kernel_operator_\\0_intf")
set(structs binary brcb data_copy fixpipe gather mm proposal transpose unary)
list(TRANSFORM structs PREPEND kernel_struct_)
ascsim_alias(kernel_operator.h IN . basic_api NAMES ${interfaces} ${structs}
             kernel_base_types kernel_basic_intf kernel_common kernel_cube_intf kernel_event kernel_log
             kernel_macros kernel_operator_intf kernel_reg kernel_tensor kernel_tpipe kernel_type kernel_utils
             kernel_vec_intf)
ascsim_alias(kernel_operator.h IN utils/std std NAMES algorithm cmath tuple type_traits utility)
ascsim_alias("kernel_operator.h;c_api/asc_simd.h" IN utils/debug NAMES asc_assert asc_dump asc_printf asc_time)

ascsim_alias(kernel_operator.h IN lib adv_api NAMES matmul_intf kernel_api matmul/matmul matmul/matmul_intf
             matmul/tiling matrix/matmul/matmul matrix/matmul/tiling hccl/hccl activation/softmax)
ascsim_alias(kernel_operator.h IN . NAMES simt_api/asc_simt simt_api/asc_fp16 simt_api/asc_bf16 tensor_api/tensor
             reg_compute/kernel_reg_compute_intf basic_api/reg_compute/kernel_reg_compute_intf)

ascsim_alias(acl/acl.h IN . NAMES acl/acl_base acl/acl_rt cpu_debug_launch)
ascsim_alias(tiling/template_argument.h IN ascendc/host_api/tiling utils/tiling NAMES template_argument)
ascsim_alias(tiling/template_argument.h IN graph NAMES c_types)
ascsim_alias(tiling/platform/platform_ascendc.h IN platform utils/tiling/platform NAMES platform_ascendc)
ascsim_alias("tiling/platform/platform_ascendc.h;register/tilingdata_base.h" IN tiling adv_api NAMES tiling_api)
