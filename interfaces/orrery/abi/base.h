/// The scalars, strings and errors that every interface shares.
///
/// These rules hold for all interfaces:
/// - A function table or descriptor starts with `struct_size` and only grows at its end. Zero in a
///   new member means the earlier behaviour. An array of descriptors is walked by `struct_size`.
/// - Arguments are borrowed for the call. Whoever allocates frees.
/// - A call that can fail returns a status, describes the cause in `error` and changes nothing.
/// - Nothing unwinds across a call.
/// - "Simulation thread" is the thread that steps the engine. It is the default for every function
///   whose comment names no thread, and such a function is not for use inside a parallel loop.
#ifndef ORRERY_ABI_BASE_H
#define ORRERY_ABI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ORR_BEGIN_C extern "C" {
#define ORR_END_C }
#else
#define ORR_BEGIN_C
#define ORR_END_C
#endif

#ifdef _WIN32
#define ORR_EXPORT __declspec(dllexport)
#else
#define ORR_EXPORT __attribute__((visibility("default")))
#endif

ORR_BEGIN_C

/// UTF-8 text. It need not end in a zero byte.
typedef struct orr_str {
    const char* data;
    uint64_t size;
} orr_str;

/// Initialises an `orr_str` from a string literal.
#define ORR_STR(literal) {(literal), sizeof(literal) - 1}

typedef struct orr_bytes {
    const void* data;
    uint64_t size;
} orr_bytes;

typedef int32_t orr_status;
enum { ORR_OK = 0, ORR_FAILED = 1 };

/// The cause of a failure, in the caller's memory. It is only written when the call fails.
typedef struct orr_error {
    uint32_t size;
    char text[1020];
} orr_error;

/// Stores `message`, cut to fit, and returns ORR_FAILED.
static inline orr_status orr_fail(orr_error* error, orr_str message) {
    error->size = (uint32_t)(message.size < sizeof error->text ? message.size : sizeof error->text);
    for (uint32_t i = 0; i < error->size; ++i) {
        error->text[i] = message.data[i];
    }
    return ORR_FAILED;
}

/// A slot and the generation of its occupant. Generations start at 1, so all zeros is no entity.
typedef struct orr_entity {
    uint32_t slot;
    uint32_t generation;
} orr_entity;

/// A table of one engine; zero is none. The number depends on load order: never store it in a row.
typedef uint32_t orr_table;

/// Immutable bytes, named by their XXH3 (64 bits, no seed). Zero is the empty blob.
typedef uint64_t orr_blob;

ORR_END_C
#endif
