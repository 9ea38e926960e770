# Gives the build tree the shape of an installed one, so that ascsim-cc and find_package(ASC) work from either.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
if(NOT EXISTS "${PROJECT_BINARY_DIR}/include/ascsim")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/ascsim" "${PROJECT_BINARY_DIR}/include/ascsim" SYMBOLIC)
endif()
include(cmake/Aliases.cmake)
include(cmake/Programs.cmake)

# Writes the package of the CMake language ASC. The paths lead from there to bin and include.
function(ascsim_write_asc_package folder to_programs to_headers)
  file(GLOB modules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/ASC/*.cmake")
  foreach(module ${modules})
    get_filename_component(name "${module}" NAME)
    configure_file("${module}" "${folder}/${name}" COPYONLY)
  endforeach()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/ASC/ASCConfig.cmake.in" "${folder}/ASCConfig.cmake" @ONLY)
endfunction()

ascsim_write_asc_package("${PROJECT_BINARY_DIR}/lib/cmake/ASC" ../../../bin ../../../include)
