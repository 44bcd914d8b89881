/* Transforms a key's polynomials on the host's threads, for a backend that uploads the spectra. */
#include "backend/backend.h"
#include "base/parallel.h"

typedef struct key_job {
    tfx_fft fft;
    tfx_limbs limbs;
    double *spectra;
    const uint64_t *polys;
} key_job;

static void transform_poly(const void *shared, size_t poly, size_t worker) {
    (void)worker;
    const key_job *job = shared;
    tfx_limbs_forward(job->fft, job->limbs, job->spectra + poly * job->limbs.count * job->fft.size,
                      job->polys + poly * job->fft.size, 1);
}

void tfx_prepare_polys(size_t threads, tfx_fft fft, tfx_limbs limbs, double *spectra, const uint64_t *polys,
                       size_t count) {
    tfx_parallel_for(threads, count, transform_poly, &(key_job){fft, limbs, spectra, polys});
}
