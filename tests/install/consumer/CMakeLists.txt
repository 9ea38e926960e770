cmake_minimum_required(VERSION 3.20)
project(consumer C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(ascsim GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(ascsim)
else()
  find_package(ascsim 0.1 REQUIRED)
  add_executable(convolve_static convolve.c)
  target_link_libraries(convolve_static PRIVATE ascsim::static)
endif()

add_executable(convolve convolve.c)
target_link_libraries(convolve PRIVATE ascsim::ascsim)

ascsim_add_executable(padded_conv padded_conv.asc PRODUCT atlas-a3 OPTIONS -O0)
target_compile_definitions(padded_conv PRIVATE FIRST SECOND=2)
