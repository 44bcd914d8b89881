/*
 * Gadget products whose keys arrive as words: external products, CMux and polynomial products. Each thread transforms a
 * key and multiplies whole rows, in its own part of the scratch space. A key that serves all rows is transformed once.
 */
#include "backend/cpu/cpu.h"

typedef struct product_job {
    const tfx_products *products;
    tfx_transform transform; /* with no instruction set if the polynomials are too small for one */
    double *scratch;         /* for each thread, a key and a product's work space */
    size_t share_doubles;
    bool common; /* the first thread's key serves every item */
} product_job;

static tfx_step step_of(const product_job *job, const double *key) {
    const tfx_product_shape shape = job->products->shape;
    return (tfx_step){&job->transform, shape, shape.size, 1, key, {(uintptr_t)key, 0}};
}

static void prepare_key(const product_job *job, double *key, size_t index) {
    const tfx_step step = step_of(job, key);
    const size_t polys = product_key_polys(step.shape);
    const uint64_t *words = job->products->keys + index * polys * step.shape.size;
    if (job->transform.isa)
        job->transform.isa->prepare(&step, key, words, key + product_key_doubles(step.shape));
    else
        tfx_limbs_forward(job->transform.fft, step.shape.limbs, key, words, polys);
}

static void multiply_item(const void *shared, size_t item, size_t worker) {
    const product_job *job = shared;
    const tfx_products *p = job->products;
    const size_t first = item * p->shape.polys * p->shape.size, power = 0;
    double *key = job->scratch + worker * job->share_doubles;
    if (!job->common)
        prepare_key(job, key, item / p->share);
    tfx_step step = step_of(job, job->common ? job->scratch : key);
    const tfx_operand row = {p->out + first, p->in + first, p->base ? p->base + first : NULL, &power,
                             key + product_key_doubles(p->shape)};
    if (job->transform.isa)
        job->transform.isa->multiply(&step, &row);
    else
        tfx_gadget_product(job->transform.fft, p->shape, row.out, row.in, 0, row.base, step.key, row.work);
}

tfhex_status tfx_cpu_products(tfx_queue *queue, const tfx_products *products) {
    const tfx_cpu *cpu = cpu_of(queue);
    const tfx_product_shape shape = products->shape;
    const bool own_size = shape.size == cpu->base.shape.size;
    const size_t tables = own_size ? 0 : tfx_transform_doubles(shape.size);
    const size_t share = product_key_doubles(shape) + operand_work_doubles(shape, 1), room = tfx_queue_room(queue);
    size_t threads = smaller(cpu->base.threads, products->count);
    while (threads > 1 && (tables + threads * share) * sizeof(double) + TFX_LINE > room)
        threads--;
    TRY(tfx_buffer_reserve(queue->device, &queue->scratch, (tables + threads * share) * sizeof(double) + TFX_LINE, 1));

    double *scratch = aligned(queue->scratch.data);
    product_job job = {products, cpu->transform, scratch + tables, share, products->share == products->count};
    if (!own_size)
        job.transform = tfx_transform_make(scratch, tfx_isa_for_size(cpu->isa, shape.size), shape.size);
    if (job.common)
        prepare_key(&job, job.scratch, 0);
    tfx_parallel_for(threads, products->count, multiply_item, &job);
    return TFHEX_OK;
}
