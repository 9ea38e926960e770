# The library, shared (ascsim::ascsim) and static (ascsim::static). Both export only the public API.

set(ascsim_generated "${PROJECT_BINARY_DIR}/generated")

function(ascsim_generate name text)
  file(CONFIGURE OUTPUT "${ascsim_generated}/${name}" CONTENT "@text@" @ONLY)
endfunction()

# Sets `out` to the bytes of a file as a C string literal, and configures again when the file changes.
function(ascsim_string_literal path out)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  set(${out} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

# In this order a name that two products share, such as a SoC, selects the first.
set(text "")
foreach(id ascend-950 atlas-a3 atlas-a2 atlas-200i-a2 atlas-infer-aicore atlas-infer-vector atlas-train
           kirin-x90 kirin-9030)
  ascsim_string_literal("${PROJECT_SOURCE_DIR}/configs/${id}.yaml" literal)
  string(APPEND text "{\"${id}\", \"${id}.yaml\", ${literal}},\n")
endforeach()
ascsim_generate(shipped_profiles.inc "${text}")

# The micro-operation kinds, their fast paths and the observers are listed from the files that exist.
file(GLOB kind_headers CONFIGURE_DEPENDS src/uop/kinds/*.h)
set(kinds "")
set(fast_kinds "")
set(includes "")
foreach(header ${kind_headers})
  get_filename_component(kind "${header}" NAME_WE)
  string(APPEND kinds " KIND(${kind})")
  string(APPEND includes "#include \"uop/kinds/${kind}.h\"\n")
  if(EXISTS "${PROJECT_SOURCE_DIR}/src/backend/cpu/simd/${kind}.c")
    string(APPEND fast_kinds " PATH(${kind}, level)")
  endif()
endforeach()
ascsim_generate(uop_kind_list.h "#define UOP_KINDS(KIND)${kinds}\n")
ascsim_generate(uop_kind_headers.h "${includes}")

file(GLOB observer_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src/check" src/check/*/observer.c)
list(TRANSFORM observer_files REPLACE "(.*)/observer.c" " OBSERVER(\\1)")
list(JOIN observer_files "" observers)
ascsim_generate(observer_list.h "#define OBSERVERS(OBSERVER)${observers}\n")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(levels avx512 avx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(levels neon)
endif()
set(ASCSIM_SIMD_LEVELS "${levels}" CACHE STRING "The sets of fast paths to build, best first")
set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
list(TRANSFORM ASCSIM_SIMD_LEVELS REPLACE ".+" " LEVEL(\\0)" OUTPUT_VARIABLE levels)
list(JOIN levels "" levels)
ascsim_generate(simd_list.h "#define SIMD_LEVELS(LEVEL)${levels}\n#define FAST_KINDS(PATH, level)${fast_kinds}\n")

ascsim_generate(memory_size.h "#define ASCSIM_MEMORY_GIB ${ASCSIM_MEMORY_GIB}\n")

add_library(ascsim_internal INTERFACE)
target_include_directories(ascsim_internal INTERFACE include src "${ascsim_generated}")
target_compile_options(ascsim_internal INTERFACE -fvisibility=hidden $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_compile_definitions(ascsim_internal INTERFACE ASCSIM_VERSION="${PROJECT_VERSION}"
                           ASCSIM_HAVE_OPENCL=$<BOOL:${ASCSIM_OPENCL}>)
set(ascsim_dependencies PkgConfig::ASCSIM_YAML PkgConfig::ASCSIM_JANSSON OpenMP::OpenMP_C m)

file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(ascsim_base OBJECT ${base_sources})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.c ops/*.c)
list(FILTER sources EXCLUDE REGEX "^src/(base|backend/cpu/simd|backend/opencl)/|no_opencl")
add_library(ascsim_core OBJECT ${sources})
if(ASCSIM_OPENCL)
  include(cmake/OpenCL.cmake)
else()
  target_sources(ascsim_core PRIVATE src/backend/no_opencl.c)
endif()

# Merging neighbouring stores of a record's fields into vectors stalls the loads that follow them at once.
target_compile_options(ascsim_core PRIVATE -fno-tree-slp-vectorize)

# Diagnostics name the operators' sources as ops/NAME.c, wherever they were built.
target_compile_options(ascsim_core PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

set(parts ascsim_base ascsim_core)
file(GLOB simd_sources CONFIGURE_DEPENDS src/backend/cpu/simd/*.c)
foreach(level ${ASCSIM_SIMD_LEVELS})
  add_library(ascsim_${level} OBJECT ${simd_sources})
  target_compile_options(ascsim_${level} PRIVATE ${${level}_flags})
  target_compile_definitions(ascsim_${level} PRIVATE SIMD_LEVEL=${level})
  list(APPEND parts ascsim_${level})
endforeach()
set(ascsim_objects "")
foreach(part ${parts})
  target_link_libraries(${part} PRIVATE ascsim_internal ${ascsim_dependencies})
  list(APPEND ascsim_objects $<TARGET_OBJECTS:${part}>)
endforeach()

add_library(ascsim SHARED ${ascsim_objects})
set_target_properties(ascsim PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(ascsim PRIVATE LINKER:-Bsymbolic-functions LINKER:--as-needed)

# An archive would expose every internal name, so the static library is one object with those made local.
set(merged "${PROJECT_BINARY_DIR}/ascsim.o")
add_custom_command(OUTPUT "${merged}"
  COMMAND "${CMAKE_LINKER}" -r -o "${merged}" ${ascsim_objects}
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${merged}"
  DEPENDS ${parts} ${ascsim_objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(ascsim_static STATIC "${merged}")
set_target_properties(ascsim_static PROPERTIES OUTPUT_NAME ascsim EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library ascsim ascsim_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${ascsim_dependencies})
endforeach()
add_library(ascsim::ascsim ALIAS ascsim)
add_library(ascsim::static ALIAS ascsim_static)
