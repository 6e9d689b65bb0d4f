/// The match that this host plays in, as presentation sees it. A host offers it.
///
/// Nothing here is the same on every peer, so it is for `observe` and `present` only. The world
/// learns who plays from the action "connected": if the scene declares it, it is 1 for each player
/// of the match until that player leaves.
#ifndef ORRERY_ABI_NET_H
#define ORRERY_ABI_NET_H

#include <orrery/abi/input.h>

ORR_BEGIN_C

#define ORR_NET_ID "orrery.net/1"

enum {
    ORR_NET_OFFLINE = 0,
    ORR_NET_WAITING, ///< For the players of a match that it hosts, or for the host that it joins.
    ORR_NET_PLAYING,
    ORR_NET_WATCHING ///< As a spectator.
};

typedef struct orr_net_status {
    uint32_t state;
    uint32_t local_player; ///< Zero while offline or watching.
    uint32_t players;      ///< The seats of the match.
    uint32_t connected;    ///< Those of them that are taken.
    float ping_seconds;    ///< There and back, to the slowest peer.
    uint32_t padding;
    orr_str address; ///< Where it listens, or what it joined. Lives until the next call.
    orr_str error;   ///< Why the last match ended or could not begin. Lives as long.
} orr_net_status;

/// Requests take effect between ticks, and `status` then tells how they went.
typedef struct orr_net {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    void (*status)(const struct orr_net* self, orr_net_status* status);

    /// Listens on "HOST:PORT". The match starts from this world once all seats are taken.
    orr_status (*host)(const struct orr_net* self, orr_str address, uint32_t players,
                       orr_error* error);

    /// The host's world takes the place of this one. With no free seat, it watches.
    orr_status (*join)(const struct orr_net* self, orr_str address, orr_error* error);

    /// The world goes on offline.
    void (*leave)(const struct orr_net* self);

    /// While waiting or watching, this machine's devices drive no player, and a menu needs them all
    /// the same. Gives an action's value in this frame and in the one before.
    orr_action (*read_unseated)(const struct orr_net* self, orr_str action);
} orr_net;

ORR_END_C
#endif
