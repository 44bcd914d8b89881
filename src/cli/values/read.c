/* Chooses between the two readers of values: grid.c takes a list, and column.c takes one column of a table. */
#include "cli/values/read.h"

#include "cli/console/report.h"
#include "cli/values/column.h"
#include "cli/values/grid.h"
#include "cli/values/text.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

void values_from_argument(values *list, const char *argument, const char *name) {
    char *text = text_of_argument(argument, name);
    if (!text[strspn(text, " \v\t,;\n")])
        fail("%s: \"%s\" holds no value", name, argument);
    read_grid(list, text, (place){name, 0});
    free(text);
}

void values_from_file(values *list, const char *path, const char *column) {
    char *text = read_text(path);
    if (column)
        read_column(list, text, path, column);
    else
        read_grid(list, text, (place){path, 1});
    free(text);
}

/* Whether an argument that names no file is meant as values, rather than as a path that is wrong. */
static bool looks_like_values(const char *given) {
    const size_t length = strcspn(given, ",; \t");
    if ((length == 4 && strncasecmp(given, "true", 4) == 0) || (length == 5 && strncasecmp(given, "false", 5) == 0))
        return true;
    return strchr("0123456789+-,; \t\"[{", *given) && strcmp(given, "-") != 0 && !strchr(given, '/');
}

void values_from_option(values *list, const char *name, const char *given, const char *column) {
    const bool exists = access(given, F_OK) == 0, digits = !given[strspn(given, "0123456789,; ")];
    if (exists && digits)
        misuse("%s %s is ambiguous, as a file has that name; write ./%s, or end the entries with a comma", name, given,
               given);
    const bool listed = !exists && looks_like_values(given);
    if (listed && column)
        misuse("--column needs a text file, and there is none named \"%s\"", given);
    if (listed)
        values_from_argument(list, given, name);
    else
        values_from_file(list, given, column);
}
