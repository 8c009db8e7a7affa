#include "net/estimator.h"

bool tacet_analyser_init(TacetAnalyser* self, TacetTransform transform, double rate_hz,
                         TacetCpu cpu) {
    if (!tacet_stft_init(&self->stft, transform, rate_hz, cpu)) {
        return false;
    }
    tacet_pitch_table_init(&self->pitch_table, &self->stft);
    self->features = TACET_CHOOSE(tacet_features, cpu);
    self->network = TACET_CHOOSE(tacet_network, cpu);
    return true;
}

/// Training audio holds next to nothing in the highest bands, so they follow the one below them.
static void extend(TacetBands* gain, size_t audible) {
    for (size_t band = audible; band < TACET_BANDS; ++band) {
        gain->at[band] = gain->at[audible - 1];
    }
}

bool tacet_estimator_infer(const TacetEstimator* self, TacetAnalyser* analyser,
                           const TacetRunner* runner, TacetInference* inference) {
    TacetNetworkOutput* output = &inference->output;
    const bool is_due = runner->shape.purpose != TACET_DETECTS_MUSIC || self->detector_clock == 0;
    if (!self->has_input || !is_due ||
        !analyser->network->forward(runner, &self->input, &analyser->workspace, &inference->state,
                                    output)) {
        return false;
    }
    extend(&output->gains.gain, analyser->stft.audible_bands);
    extend(&output->gains.echo, analyser->stft.audible_bands);
    inference->has_output = true;
    return true;
}

bool tacet_estimator_step(TacetEstimator* self, TacetAnalyser* analyser, const TacetHop* hop,
                          const TacetRunner* runner) {
    self->has_input = hop->has_sound && hop->ends_frame;
    if (!hop->has_sound) {
        self->inference.output.gains.comb = (TacetBands){0}; // The frame a period ago is stale.
        return false;
    }
    analyser->features->track(&self->features, &analyser->pitch_table, &hop->audio.frame->now);
    if (!hop->ends_frame) {
        return false;
    }
    analyser->features->write(&self->features, &analyser->stft, &hop->audio, &self->input);
    self->detector_clock = (self->detector_clock + analyser->stft.stride) % TACET_DETECTOR_HOPS;
    return runner && tacet_estimator_infer(self, analyser, runner, &self->inference);
}
