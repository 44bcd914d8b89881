/* Prints the benchmark's timings as a table, and writes them as the JSON of bench/results/. */
#include "bench.h"

#include <string.h>

static double per_second(size_t batch, double ms) { return 1e3 * (double)batch / ms; }

const char *set_name(const setup *bench) { return tfhex_params_name(tfhex_context_params(bench->context)); }

static char type_letter(const setup *bench) { return bench->type.encoding == TFHEX_SIGNED ? 'i' : 'u'; }

void print_device(const setup *bench) {
    printf("device  %s: %s\n", tfhex_context_device(bench->context), tfhex_context_describe(bench->context));
    printf("engine  %s%s\n", tfhex_context_engine(bench->context), bench->reproducible ? ", reproducible" : "");
}

void print_heading(const setup *bench) {
    print_device(bench);
    printf("timing  %s", bench->op == CIRCUIT ? bench->netlist : operation_names[bench->op]);
    if (is_on_integers(bench->op))
        printf(" on %c%u, carries %s,", type_letter(bench), bench->type.bits, bench->carries);
    printf(" with %s; the keys took %.2f s\n\n", set_name(bench), bench->keygen_seconds);
    printf("%8s  %23s  %23s  %23s\n", "", "on the device", "with transfers", "pipelined transfers");
    printf("%8s", "batch");
    for (int series = 0; series < 3; series++)
        printf("  %11s %11s", "median ms", "a second");
    printf("  %5s  %8s\n", "wrong", "peak MiB");
    (void)fflush(stdout);
}

void print_result(result row) {
    const double series[] = {row.median_ms, row.with_transfers_ms, row.pipelined_ms};
    printf("%8zu", row.batch);
    for (size_t i = 0; i < sizeof series / sizeof *series; i++)
        printf("  %11.3f %11.1f", series[i], per_second(row.batch, series[i]));
    printf("  %5zu  %8zu", row.wrong, row.peak_bytes >> 20);
    printf("  %zu bootstraps each, in %zu levels", row.bootstraps, row.levels);
    if (row.fftw_ms > 0)
        printf("  %.2f times FFTW's %.3f ms each", row.median_ms / (double)row.batch / row.fftw_ms, row.fftw_ms);
    printf("\n");
    (void)fflush(stdout);
}

void write_member(FILE *file, const char *name, const char *text) {
    (void)fprintf(file, "\"%s\": \"", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c == '"' || *c == '\\')
            (void)fprintf(file, "\\u%04x", *c);
        else
            (void)fputc(*c, file);
    (void)fputs("\", ", file);
}

void begin_json(FILE *file, const setup *bench) {
    (void)fputs("{", file);
    write_member(file, "version", tfhex_version());
    write_member(file, "device", tfhex_context_device(bench->context));
    write_member(file, "hardware", tfhex_context_describe(bench->context));
    write_member(file, "engine", tfhex_context_engine(bench->context));
    write_member(file, "kernels", bench->kernels);
    (void)fprintf(file, "\"reproducible\": %s, ", bench->reproducible ? "true" : "false");
    (void)fprintf(file, "\"keygen_seconds\": %.3f, \"results\": [\n", bench->keygen_seconds);
}

/* Writes the members that tell one timing of integers, or of a circuit, from another. */
static void write_work(FILE *file, const setup *bench) {
    if (is_on_integers(bench->op)) {
        (void)fprintf(file, "\"type\": \"%c%u\", ", type_letter(bench), bench->type.bits);
        write_member(file, "carries", bench->carries);
    }
    if (bench->op == CIRCUIT)
        write_member(file, "circuit", basename(bench->netlist));
}

void write_json(FILE *file, const setup *bench, const result *rows, size_t count) {
    begin_json(file, bench);
    for (const result *row = rows; row < rows + count; row++) {
        (void)fputs("  {", file);
        write_member(file, "op", operation_names[bench->op]);
        write_member(file, "params", set_name(bench));
        write_work(file, bench);
        (void)fprintf(file, "\"bootstraps\": %zu, \"levels\": %zu, ", row->bootstraps, row->levels);
        if (row->fftw_ms > 0)
            (void)fprintf(file, "\"fftw_ms\": %.4f, ", row->fftw_ms);
        (void)fprintf(file,
                      "\"batch\": %zu, \"median_ms\": %.4f, \"per_second\": %.2f, \"with_transfers_ms\": %.4f, "
                      "\"pipelined_ms\": %.4f, \"runs\": %zu, \"checked\": %zu, \"wrong\": %zu, \"variance\": %.4g, "
                      "\"model_variance\": %.4g, \"peak_bytes\": %zu}%s\n",
                      row->batch, row->median_ms, per_second(row->batch, row->median_ms), row->with_transfers_ms,
                      row->pipelined_ms, row->runs, row->checked, row->wrong, row->variance, row->model_variance,
                      row->peak_bytes, row + 1 < rows + count ? "," : "");
    }
    (void)fputs("]}\n", file);
}
