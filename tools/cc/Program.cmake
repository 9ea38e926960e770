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
