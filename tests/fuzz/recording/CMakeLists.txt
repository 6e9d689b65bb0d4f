orrery_add_fuzzer(recording SOURCES fuzzer.cpp
                  LINKS orrery_timeline PkgConfig::xxhash PkgConfig::zstd
                  NEEDS animation_module input_module physics_module state_module)
