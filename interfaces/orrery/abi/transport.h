/// Carries a match's messages between a host and the peers that join it. ENet is the default, and a
/// plugin that provides this takes its place, for example to go through a relay.
///
/// The plugin must be of kind presentation. All calls come from the simulation thread, between
/// ticks, and none may wait on the network.
#ifndef ORRERY_ABI_TRANSPORT_H
#define ORRERY_ABI_TRANSPORT_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_TRANSPORT_ID "orrery.transport/1"

/// No longer message is sent, and a longer one that arrives may be dropped.
enum { ORR_TRANSPORT_MOST_BYTES = 16384 };

enum {
    /// It arrives whole or not at all, in any order, and perhaps twice.
    ORR_DELIVERY_UNRELIABLE = 0,
    /// It arrives once, after the reliable ones before it, unless the connection ends.
    ORR_DELIVERY_RELIABLE
};

enum { ORR_PEER_CONNECTED = 0, ORR_PEER_MESSAGE, ORR_PEER_GONE };

/// One end of a match's connections. The transport chooses the numbers of these and of peers.
typedef uint32_t orr_endpoint;

typedef struct orr_peer_event {
    uint32_t kind;
    uint32_t peer;     ///< From its CONNECTED event to its GONE event, no other peer has it.
    orr_bytes message; ///< Lives until the next call.
} orr_peer_event;

typedef struct orr_transport {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Waits for peers at an address, whose form is the transport's own.
    orr_status (*listen)(const struct orr_transport* self, orr_str address, orr_endpoint* endpoint,
                         orr_error* error);

    /// Starts to connect. The host then comes as the endpoint's only peer.
    orr_status (*connect)(const struct orr_transport* self, orr_str address, orr_endpoint* endpoint,
                          orr_error* error);

    /// What others give to `connect`, or what this one gave. Lives as long as the endpoint.
    orr_str (*address)(const struct orr_transport* self, orr_endpoint endpoint);

    /// Copies the message. One for a peer that has gone is dropped.
    void (*send)(const struct orr_transport* self, orr_endpoint endpoint, uint32_t peer,
                 orr_bytes message, uint32_t delivery);

    /// Puts what was sent on its way.
    void (*flush)(const struct orr_transport* self, orr_endpoint endpoint);

    /// Returns false if nothing has happened. It is called at least once a frame.
    bool (*receive)(const struct orr_transport* self, orr_endpoint endpoint, orr_peer_event* event);

    /// Ends a connection once its reliable messages have arrived. Both ends then get GONE.
    void (*disconnect)(const struct orr_transport* self, orr_endpoint endpoint, uint32_t peer);

    /// Frees the endpoint at once.
    void (*close)(const struct orr_transport* self, orr_endpoint endpoint);
} orr_transport;

ORR_END_C
#endif
