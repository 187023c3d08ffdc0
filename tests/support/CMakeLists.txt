add_library(scenario STATIC scenario.cpp)
target_include_directories(scenario PUBLIC .)
target_link_libraries(scenario PUBLIC Threads::Threads)

# scenario_program(NAME LIBRARY...) builds NAME.cpp.
function(scenario_program name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE scenario ${ARGN})
endfunction()

# scenario(PROGRAM NAME [VARIANT word] [ARGUMENT text] [ENVIRONMENT A=b...] [OUTPUT regex]) adds a test.
# Without OUTPUT it must print nothing.
function(scenario program name)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "VARIANT;ARGUMENT;OUTPUT" ENVIRONMENT)
  get_filename_component(group ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  string(JOIN . test ${group} ${program} ${name} ${test_VARIANT})
  add_test(NAME ${test} COMMAND ${program} ${name} ${test_ARGUMENT})
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  set_property(TEST ${test} PROPERTY ENVIRONMENT TILEBLAS_DEVICE=cpu TILEBLAS_LOG= TILEBLAS_NUM_THREADS=
               OPENBLAS_NUM_THREADS= MKL_NUM_THREADS= ${test_ENVIRONMENT})
  if(DEFINED test_OUTPUT)
    # ctest then ignores the exit status, so it must look for REQUIRE's complaint.
    set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${test_OUTPUT}" FAIL_REGULAR_EXPRESSION ": failed: ")
  else()
    set_tests_properties(${test} PROPERTIES FAIL_REGULAR_EXPRESSION .)
  endif()
endfunction()

function(scenarios program)
  foreach(name ${ARGN})
    scenario(${program} ${name})
  endforeach()
endfunction()
