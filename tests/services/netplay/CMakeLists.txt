orrery_add_plugin(mail_slot SOURCES mail_slot.cpp OUTPUT_DIR ${ORRERY_TEST_MODULE_DIR})
orrery_add_plugin(tug SOURCES tug.cpp OUTPUT_DIR ${ORRERY_TEST_MODULE_DIR})

orrery_add_test(netplay SOURCES net_sim_test.cpp netplay_test.cpp packet_test.cpp
    LINKS orrery_netplay NEEDS tug_module)
orrery_add_test(match SOURCES match_test.cpp LINKS orrery_embed
    NEEDS mail_slot_module orrery orrery-ctl tug_module)
