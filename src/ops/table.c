/* Public tables: checking their entries, and drawing each as a test polynomial on the context's first device. */
#include "ops/table.h"

#include "ops/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

static tfhex_status check_layout(const tfhex_params *params, tfx_table_view view, size_t count) {
    TRY(tfx_check_space(view.space));
    TRY(tfx_check_space(view.bounds.space));
    REQUIRE(view.space <= params->polynomial_size / 2, TFHEX_ERROR_ARGUMENT,
            "with polynomials of %u coefficients, a table's input space is at most %u", params->polynomial_size,
            params->polynomial_size / 2);
    REQUIRE(count > 0 && count <= view.space, TFHEX_ERROR_ARGUMENT,
            "a table has 1 to %" PRIu64 " entries in this message space, not %zu", view.space, count);
    REQUIRE(view.functions > 0 && count % view.functions == 0, TFHEX_ERROR_ARGUMENT,
            "%zu entries do not make %zu functions of equal length", count, view.functions);
    REQUIRE(!view.negacyclic || (view.functions == 1 && count == view.space), TFHEX_ERROR_ARGUMENT,
            "a negacyclic table has one function, with all %" PRIu64 " entries", view.space);
    return TFHEX_OK;
}

/* Draws the table on the host, since it belongs to no stream, and copies it to the device. */
static tfhex_status store_table(const tfhex_table *table, uint64_t *boxes, tfx_sum *sums, uint64_t *glwe) {
    const tfhex_params *params = &table->context->owner.params;
    const tfx_table_view *view = &table->view;
    for (size_t i = 0; i < view->functions * view->domain; i++)
        layout_put(view_layout(*view), boxes, i / view->domain, i % view->domain,
                   (uint64_t)view->values[i] * torus_delta(view->bounds.space));
    tfx_map map = map_in(sums, table_sums(params, view->space));
    draw_table(&map, glwe, params, view->space, boxes);
    const tfx_linear drawing = map_at(&map, sums, box_words(params, view->space), 0);
    for (size_t row = 0; row < drawing.rows; row++)
        tfx_linear_on_host(&drawing, row);
    tfx_device *device = table->context->device;
    return device->backend->store(device, table->storage.data, glwe, table->storage.bytes);
}

static tfhex_status fill_table(tfhex_table *table, const int64_t *values, size_t count) {
    const tfhex_params *params = &table->context->owner.params;
    tfx_table_view *view = &table->view;
    const size_t width = tfhex_params_row_words(params, TFHEX_GLWE);
    TRY(ALLOCATE(table->values, count));
    TRY(tfx_buffer_reserve(table->context->device, &table->storage, width, sizeof(uint64_t)));
    view->words = table->storage.data;
    view->values = memcpy(table->values, values, count * sizeof *values);
    view->domain = count / view->functions;
    view->bounds.min = view->bounds.max = values[0];
    for (size_t i = 0; i < count; i++)
        view->bounds = tfx_bounds_either(view->bounds, (tfhex_bounds){.min = values[i], .max = values[i]});
    view->bounds.entries = view->space;

    uint64_t *boxes = tfx_allocate(view->space, sizeof *boxes), *glwe = tfx_allocate(width, sizeof *glwe);
    tfx_sum *sums = tfx_allocate(table_sums(params, view->space), sizeof *sums);
    const tfhex_status status = boxes && glwe && sums ? store_table(table, boxes, sums, glwe) : TFHEX_ERROR_MEMORY;
    FREE_ALL(boxes, glwe, sums);
    return status;
}

/* `view` gives the spaces, the number of functions and the negacyclic flag. */
static tfhex_status table_new(tfhex_table **table, const tfhex_context *context, tfx_table_view view,
                              const int64_t *values, size_t count, bool may_be_negative) {
    CLEAR_OUTPUT(table);
    REQUIRE_GIVEN(context);
    REQUIRE_GIVEN(values);
    TRY(check_layout(&context->owner.params, view, count));
    const int64_t end = (int64_t)view.bounds.space, least = may_be_negative ? -end : 0;
    for (size_t i = 0; i < count; i++)
        REQUIRE(values[i] >= least && values[i] < end, TFHEX_ERROR_RANGE,
                "entry %zu is %" PRId64 ", but entries lie from %" PRId64 " to %" PRId64
                "; reduce it, or use a larger output space",
                i, values[i], least, end - 1);

    tfhex_table *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (tfhex_table){.context = tfx_context_share(context), .view = view};
    const tfhex_status status = fill_table(made, values, count);
    if (status == TFHEX_OK)
        *table = made;
    else
        tfhex_table_free(made);
    return status;
}

tfhex_status tfhex_table_new_with(tfhex_table **table, const tfhex_context *context, const int64_t *values,
                                  size_t count, size_t functions, uint64_t input_space, uint64_t output_space,
                                  uint32_t flags) {
    CLEAR_OUTPUT(table);
    REQUIRE(!(flags & ~TFHEX_TABLE_NEGACYCLIC), TFHEX_ERROR_ARGUMENT,
            "the flags 0x%" PRIx32 " are unknown; give 0 or TFHEX_TABLE_NEGACYCLIC", flags);
    const tfx_table_view view = {
        .space = input_space, .functions = functions, .negacyclic = flags != 0, .bounds.space = output_space};
    return table_new(table, context, view, values, count, true);
}

tfhex_status tfhex_table_new_many(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                  size_t count, size_t functions) {
    const uint64_t space = tfhex_params_space(tfhex_context_params(context));
    const tfx_table_view view = {.space = space, .functions = functions, .bounds.space = space};
    return table_new(table, context, view, (const int64_t *)values, count, false);
}

tfhex_status tfhex_table_new(tfhex_table **table, const tfhex_context *context, const uint64_t *values, size_t count) {
    return tfhex_table_new_many(table, context, values, count, 1);
}

tfhex_status tfhex_table_new_pair(tfhex_table **table, const tfhex_context *context, const uint64_t *values,
                                  size_t count, size_t columns) {
    CLEAR_OUTPUT(table);
    REQUIRE(columns > 0 && count % columns == 0, TFHEX_ERROR_ARGUMENT, "%zu entries do not fill rows of %zu columns",
            count, columns);
    TRY(tfhex_table_new(table, context, values, count));
    (*table)->columns = columns;
    return TFHEX_OK;
}

void tfhex_table_free(tfhex_table *table) {
    if (!table)
        return;
    tfx_buffer_release(table->context->device, &table->storage);
    tfhex_context_free(table->context);
    free(table->values);
    free(table);
}

tfhex_status tfhex_table_to_glwe(tfhex_stream *stream, tfhex_batch *out, const tfhex_table *table) {
    REQUIRE_GIVEN(stream);
    REQUIRE_GIVEN(table);
    TRY(tfx_check_context(table->context, "the table", stream->context));
    const tfx_table_view *view = &table->view;
    REQUIRE(view->domain == view->space, TFHEX_ERROR_ARGUMENT,
            "only a table of one function, with all %" PRIu64 " entries, can become a GLWE row", view->space);
    const size_t width = tfhex_params_row_words(&stream->context->owner.params, TFHEX_GLWE);
    return tfx_batch_set(stream, out, (tfx_rows){TFHEX_GLWE, 1, width, view->words, &view->bounds, 1});
}
