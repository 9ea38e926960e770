# The OpenCL backend, with the text of every file that its kernels may include.

find_package(OpenCL 1.2)
if(NOT OpenCL_FOUND)
  message(FATAL_ERROR "The OpenCL headers and loader were not found. Install them (ocl-icd-opencl-dev on Debian), "
                      "or configure with -DASCSIM_OPENCL=OFF.")
endif()
find_package(Threads REQUIRED)
list(APPEND ascsim_dependencies OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB embedded CONFIGURE_DEPENDS src/uop/*.h src/uop/*.def src/uop/kinds/*.h src/uop/kinds/*.def src/numeric/*.h
     src/numeric/*.def src/backend/opencl/kernels/* include/ascsim/dtype.h)
list(APPEND embedded "${ascsim_generated}/uop_kind_list.h")
set(roots "${ascsim_generated}" "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
add_custom_command(OUTPUT "${ascsim_generated}/opencl_sources.inc"
  COMMAND "${CMAKE_COMMAND}" "-Dfiles=${embedded}" "-Droots=${roots}" "-Doutput=${ascsim_generated}/opencl_sources.inc"
          -P "${CMAKE_CURRENT_LIST_DIR}/Embed.cmake"
  DEPENDS ${embedded} "${CMAKE_CURRENT_LIST_DIR}/Embed.cmake" VERBATIM)

file(GLOB opencl_sources CONFIGURE_DEPENDS src/backend/opencl/*.c)
target_sources(ascsim_core PRIVATE ${opencl_sources} "${ascsim_generated}/opencl_sources.inc")
