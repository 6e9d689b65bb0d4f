orrery_add_fuzzer(save SOURCES fuzzer.cpp LINKS orrery_timeline PkgConfig::xxhash PkgConfig::zstd
                  NEEDS animation_module input_module physics_module script_module state_module)
