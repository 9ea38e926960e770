# The programs use the public API and the helpers of src/base, and nothing else of the library.
function(ascsim_program target name)
  list(TRANSFORM ARGN REPLACE ".+" "\\0/*.c;\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${target} ${sources} $<TARGET_OBJECTS:ascsim_base>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
  target_include_directories(${target} PRIVATE . ../src "${ascsim_generated}")
  target_link_libraries(${target} PRIVATE ascsim PkgConfig::ASCSIM_YAML PkgConfig::ASCSIM_JANSSON m)
endfunction()

pkg_check_modules(ASCSIM_ZLIB REQUIRED IMPORTED_TARGET zlib)
ascsim_program(ascsim_cli ascsim ascsim)
target_link_libraries(ascsim_cli PRIVATE PkgConfig::ASCSIM_ZLIB OpenMP::OpenMP_C)
ascsim_string_literal("${CMAKE_CURRENT_SOURCE_DIR}/ascsim/compare/page.html" page)
ascsim_generate(compare_page.inc "${page}\n")

include(cc/Program.cmake OPTIONAL)

if(ASCSIM_BENCH)
  pkg_check_modules(ASCSIM_OPENBLAS REQUIRED IMPORTED_TARGET openblas)
  ascsim_program(ascsim_bench ascsim-bench bench)
  target_include_directories(ascsim_bench SYSTEM PRIVATE ../include/ascsim/compat)
  target_link_libraries(ascsim_bench PRIVATE PkgConfig::ASCSIM_OPENBLAS OpenMP::OpenMP_C)
endif()
