# Each folder's .c and .cpp files make one Criterion program, test_FOLDER. Each *_test.sh is a test of its own.

add_library(test_support OBJECT support/support.c)
target_include_directories(test_support PUBLIC . ../include/ascsim/compat)
target_compile_definitions(test_support PUBLIC TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ascsim_internal ${ascsim_dependencies})
if(ASCSIM_CRITERION)
  pkg_check_modules(ASCSIM_LIBCRITERION REQUIRED IMPORTED_TARGET criterion)
  target_link_libraries(test_support PUBLIC PkgConfig::ASCSIM_LIBCRITERION)
else()
  target_sources(test_support PRIVATE support/standalone/runner.c)
  target_include_directories(test_support SYSTEM PUBLIC support/standalone)
endif()

# Criterion passes a test that leaks unless the sanitizer aborts.
set(environment
    "ASAN_OPTIONS=abort_on_error=1"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0"
    "ASCSIM_BUILD=${PROJECT_BINARY_DIR}"
    "ASCSIM_SOURCE=${PROJECT_SOURCE_DIR}"
    "ASCSIM_CACHE=${PROJECT_BINARY_DIR}/cache"
    "ASCSIM_TEST_OPENCL=$<BOOL:${ASCSIM_OPENCL}>")

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" LIST_DIRECTORIES true *)
list(REMOVE_ITEM folders support fuzz)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  if(sources)
    add_executable(test_${folder} ${sources} ${ascsim_objects})
    target_link_libraries(test_${folder} PRIVATE test_support)
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_test(NAME ${folder} COMMAND test_${folder} --jobs 1)
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${environment}" LABELS unit TIMEOUT 600
                         FAIL_REGULAR_EXPRESSION "Tested: 0 ")
  endif()
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.sh)
if(NOT ASCSIM_BENCH)
  list(REMOVE_ITEM scripts cli/bench_test.sh)
endif()
foreach(script ${scripts})
  string(REPLACE "_test.sh" "" name ${script})
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS script TIMEOUT 600)
endforeach()
