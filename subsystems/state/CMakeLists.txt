orrery_add_plugin(state
    SOURCES barrier.cpp blob_store.cpp block_hash.cpp checks.cpp control_interface.cpp
            entity_store.cpp event_queue.cpp history.cpp page_tree.cpp permissions.cpp pool.cpp
            query.cpp reverse_index.cpp row_layout.cpp state_interface.cpp state_module.cpp
            table.cpp table_set.cpp validation.cpp
    LINKS PkgConfig::xxhash)
