orrery_add_game(arena)
