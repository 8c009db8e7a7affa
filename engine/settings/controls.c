#include <tacet/controls.h>

#include <math.h>

static const char* const models[] = {"voice", "deep", "music", "fine", NULL};
static const char* const guards[] = {"off", "coded", "repair", NULL};
static const char* const fault_kinds[] = {"erase", "flip", NULL};

static const TacetValueInfo controls[TACET_CONTROL_COUNT] = {
    [TACET_REDUCTION] = {"reduction", "Reduction", "dB",
                         "The most that noise is turned down; 0 leaves the sound untouched",
                         TACET_NUMBER, 0, 60, 22, NULL, true},
    [TACET_MODEL] = {"model", "Model", "",
                     "Voice, deep or fine for speech; music removes only steady noise",
                     TACET_CHOICE, 0, 3, TACET_MODEL_DEEP, models, true},
    [TACET_GATE] = {"gate", "Gate", "dB", "Further reduction while nobody speaks; 0 is off",
                    TACET_NUMBER, 0, 60, 0, NULL, true},
    [TACET_ECONOMY] = {"economy", "Economy", "%",
                       "How much error may be traded for CPU; 0 runs every connection",
                       TACET_NUMBER, 0, 100, 25, NULL, true},
    [TACET_LEARN] = {"learn", "Learn", "",
                     "Switch on during noise alone, then off to keep its profile", TACET_TOGGLE, 0,
                     1, 0, NULL, false},
    [TACET_USE_PROFILE] = {"use_profile", "Use profile", "",
                           "Use the learned noise profile, if there is one", TACET_TOGGLE, 0, 1, 1,
                           NULL, true},
    [TACET_LISTEN] = {"listen", "Listen", "", "Hear only what is removed", TACET_TOGGLE, 0, 1, 0,
                      NULL, false},
    [TACET_LINK] = {"link", "Link", "", "Same gains on both channels, which keeps the stereo image",
                    TACET_TOGGLE, 0, 1, 1, NULL, true},
    [TACET_GUARD] = {"guard", "Guard", "", "How the weights are protected from memory faults",
                     TACET_CHOICE, 0, 2, TACET_GUARD_REPAIR, guards, true},
    [TACET_FAULT_KIND] = {"fault_kind", "Fault kind", "",
                          "Simulated fault: a stored value reads as zero, or a stored bit flips",
                          TACET_CHOICE, 0, 1, TACET_FAULT_ERASE, fault_kinds, false},
    [TACET_FAULT_RATE] = {"fault_rate", "Fault rate", "",
                          "Chance that each second's simulated burst hits a stored value or bit",
                          TACET_NUMBER, 0, 0.5F, 0, NULL, false},
    [TACET_ENABLED] = {"enabled", "Enabled", "",
                       "Off passes the input through, with the same delay", TACET_TOGGLE, 0, 1, 1,
                       NULL, false},
    [TACET_KEEP_MUSIC] = {"keep_music", "Keep music", "",
                          "While there is music, remove only steady noise", TACET_TOGGLE, 0, 1, 1,
                          NULL, true},
    [TACET_DEREVERB] = {"dereverb", "Dereverb", "dB",
                        "The most that deep and fine turn a room's late echo down; 0 is off",
                        TACET_NUMBER, 0, 30, 0, NULL, true},
};

static const TacetValueInfo meters[TACET_METER_COUNT] = {
    [TACET_METER_LATENCY] = {"latency", "Latency", "frames", "How far the output lags the input",
                             TACET_NUMBER, 0, 7680, 0, NULL, false},
    [TACET_METER_SNR] = {"snr", "SNR", "dB",
                         "Estimated speech over noise in the input, held through pauses",
                         TACET_NUMBER, -20, 60, 0, NULL, false},
    [TACET_METER_VOICE] = {"voice", "Voice", "", "How likely it is that someone is speaking",
                           TACET_NUMBER, 0, 1, 0, NULL, false},
    [TACET_METER_ATTENUATION] = {"attenuation", "Attenuation", "dB",
                                 "How much quieter the output is than the input", TACET_NUMBER, 0,
                                 120, 0, NULL, false},
    [TACET_METER_CONNECTIONS] = {"connections", "Connections", "%",
                                 "Share of the network's connections in use", TACET_NUMBER, 0, 100,
                                 100, NULL, false},
    [TACET_METER_REPAIRED] = {"repaired", "Repaired", "", "Damaged weights restored so far",
                              TACET_NUMBER, 0, 1e9F, 0, NULL, false},
    [TACET_METER_UNREPAIRED] = {"unrepaired", "Unrepaired", "", "Weights damaged past repair",
                                TACET_NUMBER, 0, 1e6F, 0, NULL, false},
    [TACET_METER_MUSIC] = {"music", "Music", "", "How likely it is that music is playing",
                           TACET_NUMBER, 0, 1, 0, NULL, false},
};

const TacetValueInfo* tacet_control_info(TacetControl control) {
    return &controls[control];
}

const TacetValueInfo* tacet_meter_info(TacetMeter meter) {
    return &meters[meter];
}

TacetControls tacet_controls_default(void) {
    TacetControls defaults;
    for (size_t control = 0; control < TACET_CONTROL_COUNT; ++control) {
        defaults.values[control] = controls[control].initial;
    }
    return defaults;
}

float tacet_control_clamp(TacetControl control, float value) {
    const TacetValueInfo* info = &controls[control];
    if (isnan(value)) {
        return info->initial;
    }
    if (info->kind == TACET_TOGGLE) {
        return value > 0 ? 1 : 0;
    }
    const float bounded = fminf(fmaxf(value, info->minimum), info->maximum);
    return info->kind == TACET_CHOICE ? roundf(bounded) : bounded;
}
