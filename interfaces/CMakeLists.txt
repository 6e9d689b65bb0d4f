add_library(orrery_interfaces INTERFACE)
target_include_directories(orrery_interfaces INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
target_compile_features(orrery_interfaces INTERFACE c_std_11 cxx_std_20)

# A target's flags follow its project's, so these undo whatever there would change a result.
# GCC's vectoriser fuses some operations even when told not to, if the processor has the means.
set(undo_compiling -fno-fast-math)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND undo_compiling -mfpmath=sse -mno-fma -mno-fma4 -mno-avx512f)
endif()
# Linking with fast maths, or with -Ofast as the last level, adds code that flushes small numbers
# to zero in whoever loads the result.
set(undo_linking -fno-fast-math -fno-unsafe-math-optimizations -O2)

# Our own build, given no such flags, has nothing to undo.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(given "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_C_FLAGS_${type}} ${CMAKE_CXX_FLAGS_${type}}")
if(PROJECT_IS_TOP_LEVEL AND NOT given MATCHES "-f|-m|-Ofast")
    set(elsewhere "$<NOT:$<BOOL:$<TARGET_PROPERTY:ORRERY_OWN>>>")
    set(undo_compiling "$<${elsewhere}:${undo_compiling}>")
    set(undo_linking "$<${elsewhere}:${undo_linking}>")
endif()

# A fused multiply-add rounds once where two operations round twice, and only some processors have
# it. Without errno, sqrt is one instruction and loops that use it can be vectorised.
target_compile_options(orrery_interfaces INTERFACE
    "${undo_compiling}" -ffp-contract=off -fno-math-errno)
target_link_options(orrery_interfaces INTERFACE "${undo_linking}")

orrery_export(orrery_interfaces AS interfaces)
orrery_install(DIRECTORY orrery DESTINATION include)
orrery_install(DIRECTORY proto DESTINATION share/orrery)
