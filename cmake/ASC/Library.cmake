# The vendor's functions for a library of kernels that a program starts with ACLRT_LAUNCH_KERNEL.

function(ascendc_library target kind)
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  foreach(source ${ARGN})
    file(READ "${source}" text)
    string(REGEX MATCHALL "__global__[^;{]*void[ \t\r\n]+[A-Za-z0-9_]+" kernels "${text}")
    list(TRANSFORM kernels REPLACE ".*[ \t\r\n]" "")
    foreach(name ${kernels})
      file(CONFIGURE OUTPUT "${headers}/aclrtlaunch_${name}.h" @ONLY
           CONTENT "#pragma once\n#include <detail/toolchain_call.h>\nASCSIM_LAUNCHER(@name@)\n")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  endforeach()
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
  add_library(${target} ${kind} ${ARGN})
  target_include_directories(${target} INTERFACE "${headers}")
  if(SOC_VERSION)
    target_compile_options(${target} PRIVATE "--product=${SOC_VERSION}")
  endif()
endfunction()

foreach(setting compile_definitions compile_options include_directories)
  cmake_language(EVAL CODE "
    function(ascendc_${setting})
      target_${setting}(\${ARGN})
    endfunction()")
endforeach()
