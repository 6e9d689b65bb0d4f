pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

orrery_add_protocol(netplay_messages
    ROOT ${PROJECT_SOURCE_DIR}/interfaces/proto FILES orrery/netplay/v1/netplay.proto)

orrery_add_library(netplay
    SOURCES enet_transport.cpp guest_record.cpp handshake.cpp input_log.cpp inquiry.cpp link.cpp
            local_input.cpp match.cpp match_guest.cpp match_host.cpp mismatch_report.cpp net_sim.cpp
            netplay.cpp pacing.cpp packet.cpp rollback.cpp
    PUBLIC orrery_netplay_messages orrery_timeline
    PRIVATE PkgConfig::enet)
