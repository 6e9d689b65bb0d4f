add_library(orrery_interfaces INTERFACE)
add_library(Orrery::interfaces ALIAS orrery_interfaces)
target_include_directories(orrery_interfaces INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(orrery_interfaces INTERFACE cxx_std_20)

# A fused multiply-add rounds once where two operations round twice, and only some processors have
# it. Without errno, sqrt is one instruction and loops that use it can be vectorised.
target_compile_options(orrery_interfaces INTERFACE -ffp-contract=off -fno-math-errno)
