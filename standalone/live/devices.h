/// The devices that PortAudio offers.
#ifndef TACET_LIVE_DEVICES_H
#define TACET_LIVE_DEVICES_H

#include "live/backend.h"
#include "live/choice.h"

#define ANY_HOST (-1)

typedef enum { DIRECTION_IN, DIRECTION_OUT } Direction;

/// Returns the inputs or the outputs of one host API, or of ANY_HOST, as candidates whose numbers
/// are PortAudio's.
GPtrArray* devices_list(const Backend* backend, Direction direction, PaHostApiIndex host);

/// Returns what tells a device from the others and stays the same when it is plugged in again, for
/// the caller to free.
char* devices_identity(const Backend* backend, PaDeviceIndex device);

#endif
