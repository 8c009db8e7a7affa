/// Turns everything down further while nobody speaks.
#ifndef TACET_DSP_GATE_H
#define TACET_DSP_GATE_H

/// Zeroed, it is open and about to close.
typedef struct {
    float closed; ///< From 0 to 1, in proportion to the decibels taken off.
    unsigned hold_hops;
} TacetGate;

/// Takes one hop's chance of speech, and returns the gain.
float tacet_gate_update(TacetGate* self, float voice, float depth_db);

#endif
