/* Prints what tfhex-bench --noise measured beside the model's figures, and writes it as JSON. */
#include "noise.h"

static const char *const stage_names[STAGE_COUNT] = {"encryption", "keyswitch", "modulus switch", "bootstrap"};

static const char *verdict(const tally *seen) {
    const interval predicted = predicted_failures(seen);
    if ((double)seen->wrong > predicted.high)
        return "more than";
    return (double)seen->wrong < predicted.low ? "fewer than" : "as";
}

void print_noise(const setup *bench, const tally *rows, size_t count) {
    print_device(bench);
    printf("noise   of %s, over %zu keys, with 99.99%% intervals\n", set_name(bench), rows->keys);
    for (const tally *seen = rows; seen < rows + count; seen++) {
        printf("\nbatches of %zu\n%-15s %9s %10s %11s %10s %10s  %s\n", seen->batch, "after", "samples", "mean",
               "within", "variance", "model", "ratio");
        for (stage which = ENCRYPTED; which < STAGE_COUNT; which++) {
            const moments errors = seen->stages[which];
            const interval mean = noise_mean(errors), ratio = noise_ratio(errors, seen->keys);
            printf("%-15s %9zu %10.2e %11.2e %10.3e %10.3e  %.3f (%.3f to %.3f)%s\n", stage_names[which], errors.count,
                   mean.value, mean.high - mean.value, noise_variance(errors), errors.model, ratio.value, ratio.low,
                   ratio.high, ratio.low > 1 ? "  above the model" : "");
        }
        const interval predicted = predicted_failures(seen);
        printf("%zu of %zu lookups were wrong, %s predicted: %.4g (%.0f to %.0f)\n", seen->wrong, seen->lookups,
               verdict(seen), predicted.value, predicted.low, predicted.high);
    }
}

static void write_interval(FILE *file, const char *name, interval range) {
    (void)fprintf(file, "\"%s\": %.5g, \"%s_low\": %.5g, \"%s_high\": %.5g", name, range.value, name, range.low, name,
                  range.high);
}

void write_noise_json(FILE *file, const setup *bench, const tally *rows, size_t count) {
    begin_json(file, bench);
    for (const tally *seen = rows; seen < rows + count; seen++) {
        (void)fputs("  {", file);
        write_member(file, "params", set_name(bench));
        (void)fprintf(file, "\"batch\": %zu, \"keys\": %zu, \"lookups\": %zu, \"wrong\": %zu, ", seen->batch,
                      seen->keys, seen->lookups, seen->wrong);
        write_interval(file, "predicted", predicted_failures(seen));
        (void)fputs(", \"stages\": [\n", file);
        for (stage which = ENCRYPTED; which < STAGE_COUNT; which++) {
            const moments errors = seen->stages[which];
            (void)fputs("    {", file);
            write_member(file, "after", stage_names[which]);
            (void)fprintf(file, "\"samples\": %zu, \"variance\": %.5g, \"model_variance\": %.5g, ", errors.count,
                          noise_variance(errors), errors.model);
            write_interval(file, "mean", noise_mean(errors));
            (void)fputs(", ", file);
            write_interval(file, "ratio", noise_ratio(errors, seen->keys));
            (void)fputs(which + 1 < STAGE_COUNT ? "},\n" : "}]}", file);
        }
        (void)fputs(seen + 1 < rows + count ? ",\n" : "\n", file);
    }
    (void)fputs("]}\n", file);
}
