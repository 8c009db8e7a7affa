#include "bins.h"
#include "harness.h"

#include "guard/rig.h"
#include "train/gradient.h"

enum { FRAMES = 5 };

static TacetRecord records[FRAMES];
static TacetActivations deltas[FRAMES];

static void twin_backward(const TacetStoredLayer* stored, size_t frame, TacetActivations* earlier,
                          TacetLayerValues* gradient) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            const float delta = deltas[frame].at[neuron][tile];
            gradient->biases[tile][neuron] += delta;
            for (size_t input = 0; input < TACET_NEURONS; ++input) {
                gradient->weights[neuron][input] +=
                    delta * (float)records[frame].at[input][tile] / TACET_INPUT_SCALE;
                earlier->at[input][tile] +=
                    delta * TACET_GRID_STEP * (float)stored->weights[neuron][input];
            }
        }
    }
}

static void check_record(Check* check, const TacetGradientKernel* kernel, TacetRecord* record,
                         float reach) {
    TacetActivations inputs;
    draw(check, &inputs, sizeof inputs, -reach, reach);
    kernel->record(&inputs, record);
    for (size_t row = 0; row < TACET_NEURONS; ++row) {
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            const float scaled = TACET_INPUT_SCALE * inputs.at[row][tile];
            expect(check, "record",
                   record->at[row][tile] == lrintf(clamped(scaled, INT16_MIN, INT16_MAX)));
        }
    }
}

void check_gradient(Check* check) {
    const TacetGradientKernel* kernel = TACET_CHOOSE(tacet_gradient, check->cpu);
    TacetModel* model = rig_model((TacetShape){1}, 1);
    TacetLayer layer;
    TacetLayer transposed;
    tacet_layer_load(&layer, model->networks->layers, model->networks->rankings);
    tacet_layer_transpose(&layer, TACET_FULL_LEVEL, &transposed);
    TacetActivations earlier[FRAMES] = {0};
    TacetLayerValues twin = {0};
    check_record(check, kernel, records, 50); // Saturates.
    draw(check, deltas, sizeof deltas, -1, 1);
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        check_record(check, kernel, &records[frame], 2);
        twin_backward(model->networks->layers, frame, &earlier[frame], &twin);
    }
    TacetRecord scratch[FRAMES];
    TacetLayerBlock block = {records, deltas, &transposed, FRAMES, scratch};
    TacetLayerValues gradient = {0};
    kernel->backward(&block, &gradient);
    // Deltas are rounded to 10 bits for the weights, and to 15 on their way back.
    EXPECT_CLOSE(check, gradient.weights, twin.weights, 0.015F);
    EXPECT_CLOSE(check, gradient.biases, twin.biases, 1e-5F);
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        expect_close(check, "deltas", &deltas[frame], &earlier[frame], TACET_NEURONS * TACET_TILES,
                     (Tolerance){3e-4F});
    }
    TIMED(check, "record") {
        kernel->record(earlier, records);
    }
    TIMED(check, "backward, 5 frames") {
        memcpy(deltas, earlier, sizeof deltas);
        kernel->backward(&block, &gradient);
    }
    tacet_model_free(model);
}
