// Cleans raw 48 kHz mono floats from standard input to standard output.
//   cc example.c -o example $(pkg-config --cflags --libs tacet)
#include <stdio.h>
#include <tacet/denoiser.h>

int main(void) {
    TacetDenoiser* denoiser = NULL;
    const TacetSetup setup = {.rate_hz = 48000, .channels = 1};
    const TacetStatus status = tacet_denoiser_new(&setup, &denoiser);
    if (status != TACET_OK) {
        fprintf(stderr, "%s\n", tacet_status_text(status));
        return 1;
    }
    tacet_denoiser_set(denoiser, TACET_REDUCTION, 18);
    fprintf(stderr, "The output lags by %zu frames\n", tacet_denoiser_latency(denoiser));

    float block[256];
    size_t count = 0;
    while ((count = fread(block, sizeof *block, 256, stdin)) > 0) {
        tacet_denoiser_process(denoiser, (const float*[]){block}, (float*[]){block}, count);
        fwrite(block, sizeof *block, count, stdout);
    }
    fprintf(stderr, "SNR: %.0f dB\n", (double)tacet_denoiser_meter(denoiser, TACET_METER_SNR));
    tacet_denoiser_free(denoiser);
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
