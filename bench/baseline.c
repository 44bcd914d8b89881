/* The yardstick of the CPU backend: FFTW doing nothing but the transforms of one 4bit bootstrap, on one thread. */
#include "bench.h"

#ifdef BENCH_HAS_FFTW
#include <fftw3.h>
#include <stdlib.h>

/* Each of 918 steps transforms two polynomials of 2048 coefficients, and two back. */
enum { STEPS = 918, POLYS = 2, POINTS = 1024, RUNS = 15 };

/* FFTW at its best: out of place, aligned, and in the cache. FFTW_PATIENT finds nothing faster at this size. */
double baseline_ms(void) {
    fftw_complex *in = fftw_alloc_complex(POINTS), *out = fftw_alloc_complex(POINTS);
    if (!in || !out) {
        (void)fputs("tfhex-bench: out of memory\n", stderr);
        exit(EXIT_ERROR);
    }
    fftw_plan plans[] = {fftw_plan_dft_1d(POINTS, in, out, FFTW_FORWARD, FFTW_MEASURE),
                         fftw_plan_dft_1d(POINTS, in, out, FFTW_BACKWARD, FFTW_MEASURE)};
    for (size_t j = 0; j < POINTS; j++)
        in[j][0] = (double)(j % 7), in[j][1] = (double)(j % 5);

    double times[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        const double start = seconds_now();
        for (size_t transform = 0; transform < (size_t)STEPS * 2 * POLYS; transform++)
            fftw_execute(plans[transform / POLYS % 2]);
        times[run] = seconds_now() - start;
    }
    fftw_destroy_plan(plans[0]);
    fftw_destroy_plan(plans[1]);
    fftw_free(in);
    fftw_free(out);
    return 1e3 * median(times, RUNS);
}
#else
double baseline_ms(void) { return 0; }
#endif
