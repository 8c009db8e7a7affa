#include "bins.h"
#include "harness.h"

#include "guard/rig.h"

static void twin_run(const TacetStoredNetwork* network, unsigned level, const float* scales,
                     const TacetActivations* inputs, TacetActivations* sums) {
    for (size_t neuron = 0; neuron < TACET_NEURONS; ++neuron) {
        const size_t group = neuron / TACET_GROUP_SIZE;
        for (size_t tile = 0; tile < TACET_TILES; ++tile) {
            long sum = 0;
            for (size_t rank = 0; rank < network->rankings->kept[level][group]; ++rank) {
                const size_t input = network->rankings->inputs[group][rank];
                sum +=
                    network->layers->weights[neuron][input] *
                    lrintf(clamped(scales[tile] * inputs->at[input][tile], INT16_MIN, INT16_MAX));
            }
            sums->at[neuron][tile] =
                TACET_GRID_STEP *
                ((float)sum / scales[tile] + (float)network->layers->biases[tile][neuron]);
        }
    }
}

void check_matmul(Check* check) {
    enum { SUMS = TACET_NEURONS * TACET_TILES };
    const TacetMatmulKernel* kernel = TACET_CHOOSE(tacet_matmul, check->cpu);
    TacetModel* model = rig_model((TacetShape){1}, 1);
    TacetLayer layer;
    tacet_layer_load(&layer, model->networks->layers, model->networks->rankings);
    TacetActivations inputs;
    TacetActivations sums;
    TacetActivations twin;
    for (unsigned level = 0; level <= TACET_FULL_LEVEL; ++level) {
        const float reach = level % 2 == 0 ? 2 : 50; // The larger saturates.
        draw(check, &inputs, sizeof inputs, -reach, reach);
        TACET_ALIGNED float scales[TACET_TILES];
        draw(check, scales, sizeof scales, TACET_INPUT_SCALE, TACET_INPUT_SCALE);
        sums = inputs;
        kernel->run(&layer, level, &sums, &sums);
        twin_run(model->networks, level, scales, &inputs, &twin);
        expect_close(check, "sums", &sums, &twin, SUMS, (Tolerance){0});

        draw(check, scales, sizeof scales, 100, 10000);
        kernel->run_scaled(&layer, level, scales, &inputs, &sums);
        twin_run(model->networks, level, scales, &inputs, &twin);
        expect_close(check, "scaled sums", &sums, &twin, SUMS, (Tolerance){1e-6F, 1e-6F});
    }
    TIMED(check, "run, whole") {
        kernel->run(&layer, TACET_FULL_LEVEL, &inputs, &sums);
    }
    TIMED(check, "run, half") {
        kernel->run(&layer, TACET_FULL_LEVEL / 2, &inputs, &sums);
    }
    TIMED(check, "run, biases alone") {
        kernel->run(&layer, 0, &inputs, &sums);
    }
    tacet_model_free(model);
}
