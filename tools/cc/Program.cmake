# ascsim-cc, and the helpers that it shares with `ascsim`.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.c)
file(RELATIVE_PATH bin_to_include "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
add_library(ascsim_common OBJECT ${common_sources})
target_include_directories(ascsim_common PRIVATE . ../src ../include)
target_compile_definitions(ascsim_common PRIVATE ASCSIM_BIN_TO_INCLUDE="${bin_to_include}"
                                                 ASCSIM_BUILD_CXX="${CMAKE_CXX_COMPILER}")
find_package(Threads REQUIRED)
target_link_libraries(ascsim_common PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

ascsim_program(ascsim_cc ascsim-cc cc)
list(JOIN ascsim_sanitizer_flags " " sanitizer_words)
target_compile_definitions(ascsim_cc PRIVATE ASCSIM_SANITIZER_FLAGS="${sanitizer_words}")
target_link_libraries(ascsim_cc PRIVATE ascsim_common)
target_link_libraries(ascsim_cli PRIVATE ascsim_common)
add_dependencies(ascsim_cli ascsim_cc)
add_executable(ascsim::cc ALIAS ascsim_cc)
set_target_properties(ascsim_cc PROPERTIES EXPORT_NAME cc)

# The precompiled preludes for the default options, so that even the first `ascsim run` from this tree is quick.
# ascsim-cc makes one when it is wanted for the second time.
if(ascsim_top_level AND NOT CMAKE_CROSSCOMPILING)
  set(ready "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ascsim")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.h")
  ascsim_generate(prelude.asc "#include <kernel_operator.h>\n")
  set(compile "${CMAKE_COMMAND}" -E env "ASCSIM_CACHE=${ready}" $<TARGET_FILE:ascsim_cc>
              --cache -fsyntax-only "${ascsim_generated}/prelude.asc")
  add_custom_command(OUTPUT "${ready}/done" DEPENDS ${headers} ascsim_cc
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${ready}"
    COMMAND ${compile} --product atlas-a2
    COMMAND ${compile} --product atlas-a2
    COMMAND ${compile} --product ascend-950
    COMMAND ${compile} --product ascend-950
    COMMAND "${CMAKE_COMMAND}" -E touch "${ready}/done" VERBATIM)
  add_custom_target(ascsim_prelude ALL DEPENDS "${ready}/done")
endif()

# The rewriter's tests link it in, once their target exists.
function(ascsim_test_rewriter)
  if(TARGET test_toolchain)
    file(GLOB sources "${PROJECT_SOURCE_DIR}/tools/cc/rewriter/*.c")
    target_sources(test_toolchain PRIVATE ${sources})
    target_link_libraries(test_toolchain PRIVATE ${CMAKE_DL_LIBS})
    target_include_directories(test_toolchain PRIVATE "${PROJECT_SOURCE_DIR}/tools")
  endif()
endfunction()
if(ASCSIM_TESTS)
  cmake_language(DEFER DIRECTORY "${PROJECT_SOURCE_DIR}" CALL ascsim_test_rewriter)
endif()
