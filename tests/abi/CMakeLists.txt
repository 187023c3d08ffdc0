# Error handlers, the headers, and programs that were built on another convention.
scenario_program(own_handlers tileblas::tileblas)
scenarios(own_handlers each_is_called_once xerbla_array_pads_the_name a_handler_may_longjmp a_handler_may_throw)

add_executable(own_handlers_static $<TARGET_OBJECTS:own_handlers>)
target_link_libraries(own_handlers_static PRIVATE scenario tileblas::static)
scenarios(own_handlers_static each_is_called_once a_handler_may_throw)

scenario_program(no_handlers tileblas::tileblas)
set(dger "tileblas: DGER: argument 7 \\(incy = 0\\) is not valid\n")
scenario(no_handlers bad_calls VARIANT ours OUTPUT "\
^tileblas: cblas_dgemm: argument 9 \\(lda = 2\\) is not valid
tileblas: DTRSM: argument 4 \\(diag = 'x'\\) is not valid
${dger}tileblas: DPOTRF: argument 2 is not valid\n$")

add_library(host_handlers SHARED host_handlers.c)
scenario(no_handlers bad_calls VARIANT next ENVIRONMENT ${PRELOAD}:$<TARGET_FILE:host_handlers>
         OUTPUT "^host cblas_dgemm 9 format ''\nhost DTRSM  4\n${dger}host DPOTRF 2\n$")

scenario_program(conjugate tileblas::tileblas)
scenarios(conjugate conj_no_trans_conjugates)

scenario_program(stream_status tileblas::tileblas)
scenarios(stream_status a_bad_argument_is_named host_memory_is_refused every_number_has_a_message)

scenario_program(layouts tileblas::tileblas)
scenarios(layouts each_fill_takes_its_arguments a_layout_tells_its_offsets a_bad_argument_is_named_and_changes_nothing
          a_packed_operand_is_shared)
scenario(layouts an_operand_that_cannot_be_allocated_is_null OUTPUT "^tileblas: tileblas_dpack: cannot allocate")

add_executable(layouts_example ${SOURCE_ROOT}/examples/layouts.c)
target_link_libraries(layouts_example PRIVATE tileblas::tileblas)
add_test(NAME abi.layouts.example COMMAND layouts_example)
set_tests_properties(abi.layouts.example PROPERTIES PASS_REGULAR_EXPRESSION
                     "^1 4 2 5 3 6 7 10 8 11 9 12\n10 11\n20 22\n$")

configure_file(header.c header.cpp COPYONLY)
foreach(language c cpp)
  add_executable(header_${language} header.${language})
  set_target_properties(header_${language} PROPERTIES C_EXTENSIONS OFF CXX_EXTENSIONS OFF CXX_STANDARD 11)
  target_compile_options(header_${language} PRIVATE -pedantic)
  target_link_libraries(header_${language} PRIVATE tileblas::tileblas)
  add_test(NAME abi.header.${language} COMMAND header_${language})
endforeach()

# convention(NAME DEFINITION...) builds a stand-in BLAS, a library on that, and a program on both.
function(convention name)
  add_library(stand_in_${name} SHARED stand_in.c)
  target_compile_definitions(stand_in_${name} PUBLIC COMPUTED=computed_${name} ${ARGN})
  add_library(client_${name} SHARED client.c)
  target_link_libraries(client_${name} PUBLIC stand_in_${name})
  add_executable(on_${name} client_main.c)
  target_link_libraries(on_${name} PRIVATE client_${name})
  add_test(NAME abi.built_on.${name}.alone COMMAND on_${name})
  add_test(NAME abi.built_on.${name}.preloaded COMMAND on_${name} displaced)
  set_tests_properties(abi.built_on.${name}.preloaded PROPERTIES ENVIRONMENT ${PRELOAD})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  convention(gfortran)
  convention(hidden HIDDEN)
  convention(wide WIDE)
  convention(hidden_wide HIDDEN WIDE)
  # A plugin's BLAS is asked about its integers only if its name suggests 64 bits.
  set_target_properties(stand_in_wide stand_in_hidden_wide PROPERTIES PREFIX libblas64_)
  foreach(oddity CALLS_FROM_A_CONSTRUCTORS_THREAD HAS_A_HANDLER HAS_ONLY_CBLAS)
    string(TOLOWER ${oddity} name)
    add_library(${name} MODULE odd_plugin.c)
    target_compile_definitions(${name} PRIVATE ${oddity})
  endforeach()
  scenario_program(plugins ${CMAKE_DL_LIBS})
  foreach(name side_by_side one_after_another_at_one_address wide_alone narrow_after_wide
          only_cblas_after_wide first_call_while_a_constructor_waits a_plugins_handler_is_not_hidden)
    scenario(plugins ${name} ARGUMENT ${CMAKE_CURRENT_BINARY_DIR} ENVIRONMENT ${PRELOAD})
  endforeach()
endif()
