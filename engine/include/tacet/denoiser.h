/// Removes background noise from one or two channels of audio as it streams.
///
/// Calls on one denoiser must not overlap. Different denoisers are independent, and may be made,
/// run and freed on different threads at once.
#ifndef TACET_DENOISER_H
#define TACET_DENOISER_H

#include <tacet/controls.h>
#include <tacet/model.h>
#include <tacet/profile.h>
#include <tacet/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TACET_MIN_RATE 8000
#define TACET_MAX_RATE 192000
#define TACET_MAX_CHANNELS 2
#define TACET_SPECTRUM_BANDS 128
#define TACET_MAX_LATENCY_SECONDS 0.04
#define TACET_LOOK_AHEAD_SECONDS 4

typedef struct TacetDenoiser TacetDenoiser;

/// Which vector kernels to run.
typedef enum { TACET_CPU_BEST, TACET_CPU_BASELINE, TACET_CPU_AVX2, TACET_CPU_AVX512 } TacetCpu;

/// What is fixed for a denoiser's life. Zero is the default of every field but the first two.
typedef struct {
    double rate_hz;
    unsigned channels;
    /// Borrowed, and then the only model: the `model` control is ignored. With NULL the denoiser
    /// loads every built-in model, and the control chooses among them.
    const TacetModel* model;
    uint64_t seed; ///< For the fault simulator.
    TacetCpu cpu;
    bool offline; ///< Finish each repair before going on, however long the call then takes.
} TacetSetup;

/// The latest input and output spectra, for display.
typedef struct {
    unsigned count; ///< Bands below half the sample rate.
    float hz[TACET_SPECTRUM_BANDS];
    float input_db[TACET_SPECTRUM_BANDS]; ///< Power density, as in a profile.
    float output_db[TACET_SPECTRUM_BANDS];
} TacetSpectrum;

/// [setup] Creates a denoiser with default controls. On failure `*out` is NULL.
TACET_API TacetStatus tacet_denoiser_new(const TacetSetup* setup, TacetDenoiser** out);

/// [setup] Frees the denoiser and leaves a borrowed model alone. NULL is allowed.
TACET_API void tacet_denoiser_free(TacetDenoiser* self);

/// [audio] Returns how many frames the output lags the input. Only setting `model` changes it.
TACET_API size_t tacet_denoiser_latency(const TacetDenoiser* self) TACET_REALTIME;

/// [audio] Returns the latency that a built-in model has at this rate.
TACET_API size_t tacet_builtin_latency(TacetModelKind kind, double rate_hz) TACET_REALTIME;

/// [audio] Cleans `count` frames, full scale 1.0, from one buffer a channel. Any count works, even
/// zero, and gives the same samples. Any output may be any input, but may not partly overlap one.
/// NaN and infinity read as 0.
TACET_API void tacet_denoiser_process(TacetDenoiser* self, const float* const* in,
                                      float* const* out, size_t count) TACET_REALTIME;

/// [audio] Like tacet_denoiser_process, but writes what that call would subtract from the delayed
/// input, so that a caller can subtract it at higher precision. It is all zeros at `reduction` 0.
/// `listen` has no effect on it.
TACET_API void tacet_denoiser_extract(TacetDenoiser* self, const float* const* in,
                                      float* const* removed, size_t count) TACET_REALTIME;

/// [audio] Sets a control to the nearest legal value. The sound glides there, except before the
/// first frame after creation or a reset, when it starts there. Switching `learn` on starts a
/// profile; switching it off keeps that one, if it holds half a second that is not silent.
TACET_API void tacet_denoiser_set(TacetDenoiser* self, TacetControl control, float value)
    TACET_REALTIME;

/// [audio] Sets every control.
TACET_API void tacet_denoiser_set_all(TacetDenoiser* self, const TacetControls* controls)
    TACET_REALTIME;

/// [audio] Reads a meter. With two unlinked channels it is their mean.
TACET_API float tacet_denoiser_meter(const TacetDenoiser* self, TacetMeter meter) TACET_REALTIME;

/// [audio] Reads the spectra, averaged over the channels.
TACET_API void tacet_denoiser_spectrum(const TacetDenoiser* self, TacetSpectrum* spectrum)
    TACET_REALTIME;

/// [audio] Forgets all audio heard so far. Controls, the budget and profiles stay.
TACET_API void tacet_denoiser_reset(TacetDenoiser* self) TACET_REALTIME;

/// [audio] Returns the most frames of a recording's opening that tacet_denoiser_prime uses.
TACET_API size_t tacet_denoiser_priming_frames(const TacetDenoiser* self) TACET_REALTIME;

/// [setup] Resets the denoiser and lets it study a recording's opening, so that it cleans well from
/// the first frame. Set the controls first; afterwards, process the recording from its start, and
/// drop the first `latency` frames of output.
TACET_API TacetStatus tacet_denoiser_prime(TacetDenoiser* self, const float* const* opening,
                                           size_t count);

/// [audio] Shows a primed denoiser the frames that follow its opening, in order, so that it knows
/// of music before it begins. Keep this from one to three times TACET_LOOK_AHEAD_SECONDS ahead of
/// the processing. Where it has been shown nothing, the denoiser decides as in a stream.
TACET_API void tacet_denoiser_look_ahead(TacetDenoiser* self, const float* const* in, size_t count)
    TACET_REALTIME;

/// [audio] Drops the audio in flight but keeps what is known about the noise, as after a break in
/// the stream.
TACET_API void tacet_denoiser_rewind(TacetDenoiser* self) TACET_REALTIME;

/// [audio] Runs about this share of the model's connections, from 0 to 1, whatever the SNR and
/// `economy`. A negative share hands the choice back to them.
TACET_API void tacet_denoiser_set_budget(TacetDenoiser* self, float share) TACET_REALTIME;

/// [audio] Copies out a channel's profile, whose `count` is 0 if it has none.
TACET_API void tacet_denoiser_get_profile(const TacetDenoiser* self, unsigned channel,
                                          TacetProfile* profile) TACET_REALTIME;

/// [audio] Replaces a channel's profile with a copy of one made at any rate. NULL clears it.
TACET_API void tacet_denoiser_set_profile(TacetDenoiser* self, unsigned channel,
                                          const TacetProfile* profile) TACET_REALTIME;

/// [audio] Switches `learn` on, and takes `count` frames of noise alone, with no output.
TACET_API void tacet_denoiser_learn(TacetDenoiser* self, const float* const* in, size_t count)
    TACET_REALTIME;

/// [audio] Switches `learn` off, and returns whether that kept a new profile. If so, it copies
/// every channel's profile to `profiles`, which may be NULL.
TACET_API bool tacet_denoiser_finish_learning(TacetDenoiser* self, TacetProfileSet* profiles)
    TACET_REALTIME;

/// [audio] Counts the profiles kept by `learn` so far, so that a caller can tell when to save.
TACET_API unsigned tacet_denoiser_profiles_learned(const TacetDenoiser* self) TACET_REALTIME;

/// [audio] Simulates one burst of memory faults, which hits each stored value or bit of the model
/// in use with the given chance.
TACET_API void tacet_denoiser_inject(TacetDenoiser* self, TacetFaultKind kind, float chance)
    TACET_REALTIME;

#endif
