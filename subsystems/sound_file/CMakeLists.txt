orrery_add_plugin(sound_file SOURCES decoder.cpp sound_file.cpp LINKS PkgConfig::sndfile)
