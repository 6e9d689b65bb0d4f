orrery_add_library(sweep
    SOURCES cluster.cpp findings.cpp identity.cpp ledger.cpp mishap.cpp plan.cpp random_input.cpp
            shrink.cpp sweep.cpp tally.cpp trial.cpp worker.cpp workforce.cpp world_process.cpp
    PUBLIC orrery_verification
    PRIVATE orrery_netplay ${CMAKE_DL_LIBS})

# Only this library links MPI, and `orrery sweep` loads it only under a launcher.
option(ORRERY_MPI "Let sweeps run on MPI, if it is installed" ON)
if(ORRERY_MPI)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(ORRERY_MPI AND MPI_C_FOUND)
    add_library(orrery_mpi MODULE mpi_ranks.cpp)
    target_link_libraries(orrery_mpi PRIVATE MPI::MPI_C)
    target_compile_features(orrery_mpi PRIVATE cxx_std_20)
    target_compile_definitions(orrery_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_compile_options(orrery_mpi PRIVATE ${ORRERY_WARNINGS})
    set_target_properties(orrery_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    add_dependencies(orrery_modules orrery_mpi)
    # It is installed only on request, so that the Debian package does not depend on MPI.
    orrery_install(TARGETS orrery_mpi LIBRARY DESTINATION lib COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
