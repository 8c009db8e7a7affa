/// Trained weights. A model never changes, so any number of denoisers and threads may share one.
#ifndef TACET_MODEL_H
#define TACET_MODEL_H

#include <tacet/controls.h>
#include <tacet/status.h>

#include <stddef.h>

/// No model file is larger than this.
#define TACET_MODEL_MAX_BYTES 1048576

/// In one model's chain.
#define TACET_MAX_NETWORKS 24

typedef enum {
    TACET_KEEPS_SPEECH,  ///< Removes everything but the voice.
    TACET_KEEPS_CHANGES, ///< Removes only steady noise, as `music` does.
    TACET_DETECTS_MUSIC, ///< Removes nothing, so no denoiser takes it as its model.
    TACET_PURPOSE_COUNT,
} TacetPurpose;

typedef struct TacetModel TacetModel;

/// [setup] Unpacks one of the models compiled into the library. On failure `*out` is NULL.
TACET_API TacetStatus tacet_model_builtin(TacetModelKind kind, TacetModel** out);

/// [setup] Reads a model file's bytes, and keeps no pointer to them. On failure `*out` is NULL.
TACET_API TacetStatus tacet_model_parse(const void* bytes, size_t size, TacetModel** out);

/// [setup] Writes the model file into `bytes`, which holds TACET_MODEL_MAX_BYTES; returns its size.
TACET_API size_t tacet_model_write(const TacetModel* self, void* bytes);

/// [setup] Frees the model. NULL is allowed.
TACET_API void tacet_model_free(TacetModel* self);

/// [audio] Returns how many networks the model's chain has.
TACET_API unsigned tacet_model_networks(const TacetModel* self);

/// [audio] Returns what the model was trained for. Version 1 files are taken to keep speech.
TACET_API TacetPurpose tacet_model_purpose(const TacetModel* self);

/// [audio] Returns how many frames a denoiser with this model lags its input.
TACET_API size_t tacet_model_latency(const TacetModel* self, double rate_hz);

/// [audio] Returns the number of connections: 10,800 for each network in the model's chain.
TACET_API size_t tacet_model_connections(const TacetModel* self);

#endif
