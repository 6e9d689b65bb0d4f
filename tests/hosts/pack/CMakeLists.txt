orrery_add_test(shipping SOURCES shipping_test.cpp
                NEEDS orrery orrery-ctl orrery-studio menu_module tally_maker_module writes_nan_module)
