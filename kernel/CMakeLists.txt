find_package(Boost 1.74 REQUIRED)
find_package(TBB CONFIG REQUIRED)

orrery_add_library(kernel
    SOURCES clock.cpp command_set.cpp crew.cpp elf_symbols.cpp files.cpp float_mode.cpp job_pool.cpp
            library.cpp library_file.cpp location.cpp log.cpp module.cpp module_order.cpp
            module_set.cpp profile.cpp resource_cache.cpp resource_load.cpp resource_reload.cpp
            roots.cpp schedule.cpp
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE Boost::headers TBB::tbb ${CMAKE_DL_LIBS})
