orrery_add_fuzzer(packet SOURCES fuzzer.cpp LINKS orrery_netplay PkgConfig::xxhash PkgConfig::zstd
                  NEEDS input_module state_module)
