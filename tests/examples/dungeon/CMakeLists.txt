orrery_add_test(dungeon SOURCES dungeon_test.cpp NEEDS orrery)
