/*
 * The roots of unity that the vector transform reads, in the order in which it reads them. Each is copied from the
 * table of z^j, z = exp(i pi / N), so it is rounded only once.
 */
#include "backend/cpu/kernels.h"

/* Writes z^power as a real part, and an imaginary part `lanes` later. */
static void put_root(double *to, size_t lanes, const tfx_transform *transform, size_t power) {
    const double *root = transform->roots + 2 * (power % (2 * transform->fft.size));
    to[0] = root[0], to[lanes] = root[1];
}

/*
 * Writes the twists for a pass of that many stages from each node of the transform's tree, `first` up to `end`, with
 * `lanes` nodes side by side. A node's twist is w, w^2, ... w^(2^stages - 1), where w is the twiddle of its first
 * descendant in the pass's last stage. Returns the end of the table.
 */
static double *fill_twists(double *to, const tfx_transform *transform, size_t first, size_t end, unsigned stages,
                           size_t lanes) {
    for (; first < end; first += lanes)
        for (size_t i = 1; i < (size_t)1 << stages; i++, to += 2 * lanes)
            for (size_t node = first; node < first + lanes; node++) {
                const unsigned above = floor_log2(node);
                const size_t power = (1 + 4 * bit_reverse(node, above)) * transform->fft.size >> (above + stages + 1);
                put_root(to + (node - first), lanes, transform, i * power);
            }
    return to;
}

/*
 * Lane l of a pair evaluates at z^(reverse(l) 2N / L^2) times the point of lane 0. This writes each power of those
 * factors, which repeat after L^2.
 */
static double *fill_lane_roots(double *to, const tfx_transform *transform, size_t lanes) {
    const size_t order = lanes * lanes, unit = 2 * transform->fft.size / order;
    for (size_t power = 0; power < order; power++, to += 2 * lanes)
        for (size_t lane = 0; lane < lanes; lane++)
            put_root(to + lane, lanes, transform, power * bit_reverse(lane, floor_log2(lanes)) * unit);
    return to;
}

/* Each table of twists is under N doubles. */
size_t tfx_transform_doubles(size_t size) {
    const size_t lane_roots = (size_t)2 * TFX_MAX_LANES * TFX_MAX_LANES * TFX_MAX_LANES;
    return fft_twiddle_count(size) + fft_root_count(size) + lane_roots + (1 + TFX_MOST_STAGES) * size;
}

tfx_transform tfx_transform_make(double *tables, const tfx_isa *isa, size_t size) {
    double *roots = tables + fft_twiddle_count(size), *next = roots + fft_root_count(size);
    tfx_transform transform = {.isa = isa, .fft = tfx_fft_setup(tables, size), .roots = roots};
    if (!isa)
        return transform;
    const size_t lanes = isa->lanes, nodes = size / lanes; /* after those, a node is narrower than a pair */
    tfx_fft_roots(roots, size);
    transform.lane_roots = next;
    next = fill_lane_roots(next, &transform, lanes);
    transform.lane_twists = next;
    next = fill_twists(next, &transform, nodes / 2, nodes, floor_log2(lanes), lanes);
    for (unsigned stages = 1; stages <= TFX_MOST_STAGES; stages++) {
        transform.twists[stages - 1] = next;
        next = fill_twists(next, &transform, 1, nodes >> stages, stages, 1);
    }
    return transform;
}
