orrery_add_test(tagged SOURCES tagged_test.cpp LINKS orrery_verification)
