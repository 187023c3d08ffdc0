# What the library promises the process that it is loaded into.
set(STRESS_SECONDS 3 CACHE STRING "How long 64 threads call at once while the process forks")

scenario_program(lifetime tileblas::tileblas)
scenarios(lifetime loading_starts_nothing before_constructors from_atexit from_thread_destructors exit_during_a_call
          fork_during_a_call fork_early_in_the_first_call first_call_during_a_fork a_forked_child_has_workers
          cancelling_waits_for_the_call workers_retire_and_return)
scenario(lifetime first_call_during_a_fork VARIANT after_a_small_one ARGUMENT after_a_small_one)

scenario_program(unload ${CMAKE_DL_LIBS})
scenario(unload dlclose_during_a_call ARGUMENT ${TILEBLAS_LIBRARY})

scenario_program(threads tileblas::tileblas)
scenarios(threads idle_workers_sleep the_process_is_left_alone sigwait_gets_its_signals
          a_pinned_caller_has_free_workers threads_never_outnumber_cpus)
foreach(library TILEBLAS OPENBLAS MKL OMP)
  scenario(threads one_thread_on_request VARIANT ${library} ARGUMENT ${library}_NUM_THREADS)
endforeach()

scenario_program(scarcity tileblas::tileblas)
scenarios(scarcity no_workers small_calls_take_nothing scratch_is_bounded)
scenario(scarcity scratch_is_bounded VARIANT one_thread ENVIRONMENT TILEBLAS_NUM_THREADS=1)

scenario_program(openmp tileblas::tileblas OpenMP::OpenMP_CXX)
scenarios(openmp one_thread_inside_a_region overlapping_first_calls_both_see_the_region)
scenario(openmp binding_does_not_crowd_the_workers ENVIRONMENT OMP_PROC_BIND=true)

scenario_program(bits tileblas::tileblas)
scenarios(bits workers_round_as_the_caller_does workers_flush_as_the_caller_does)

scenario(bits same_bits_for_any_thread_count_and_alignment VARIANT amx ENVIRONMENT TILEBLAS_ISA=amx)
foreach(isa ${INSTRUCTION_SETS})
  set(on_isa VARIANT ${isa} ENVIRONMENT TILEBLAS_ISA=${isa})
  scenario(threads small_stacks ${on_isa})
  scenario(scarcity no_memory ${on_isa})
  scenario(bits same_bits_for_any_thread_count_and_alignment ${on_isa})
  scenario(bits benign_data_raises_no_flag ${on_isa})
endforeach()

scenario_program(amx tileblas::tileblas)
scenarios(amx a_small_signal_stack_keeps_working signals_fit_a_small_thread_stack a_forked_child_multiplies_too)

scenario_program(stress tileblas::tileblas)
scenario(stress callers_and_forks ARGUMENT ${STRESS_SECONDS} OUTPUT "^64 threads checked[^\n]*\n$")

scenario_program(control tileblas::tileblas)
scenarios(control a_thread_limit_holds_until_it_is_lifted a_local_limit_is_one_threads_own info_fits_its_buffer)
scenario(control the_device_changes_even_for_small_calls ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
         OUTPUT "^tileblas: [^\n]*GPU[^\n]*\n$")

scenario_program(log tileblas::tileblas)
set(call "tileblas: dgemm 7x7x7 cpu [^\n]* GFLOP/s[^\n]*\n")
scenario(log two_products VARIANT calls ENVIRONMENT TILEBLAS_LOG=calls OUTPUT "^${call}${call}$")
scenario(log two_products VARIANT summary ENVIRONMENT "TILEBLAS_LOG= Summary"
         OUTPUT "^tileblas: routine [^\n]*\ntileblas: dgemm +cpu +2 [^\n]*\n$")
scenario(log two_products VARIANT bad_setting ENVIRONMENT TILEBLAS_ISA=sse9
         OUTPUT "^tileblas: TILEBLAS_ISA=\"sse9\"[^\n]*portable, avx2, avx512[^\n]*\n$")
scenario(log two_products VARIANT no_gpu ENVIRONMENT TILEBLAS_DEVICE=gpu CUDA_VISIBLE_DEVICES=-1
         OUTPUT "^tileblas: [^\n]*GPU[^\n]*\n$")
