orrery_add_library(sound
    SOURCES sound_options.cpp soundtrack.cpp wav_file.cpp
    PUBLIC orrery_program orrery_session
    PRIVATE PkgConfig::sndfile)
orrery_share(mix.conf)
