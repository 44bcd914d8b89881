/*
 * The one description of what a separator inside a number looks like. A formatted number is a sign, and then either
 * digits with a decimal comma, or groups of digits with an optional fraction. The first group has one to three digits,
 * and no leading zero. The others have three, or in India two, but for the last.
 */
#include "cli/values/formatted.h"

#include <string.h>

/* A comma, a point, a space, a no-break space, a Swiss apostrophe, or a programmer's underscore. */
static const char MARKS[] = ",. \v'_";

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* Returns the end of the groups that follow the first, which ends at `at`, or `at` itself if there are none. */
static const char *take_groups(formatted *found, const char *at) {
    const char mark = *at, *end = at;
    if (!mark || !strchr(MARKS, mark))
        return at;
    size_t marks = 0;
    while (mark == ',' && found->lead < 3 && *end == mark && digits_at(end + 1) == 2)
        end += 3, marks++;
    const size_t pairs = marks;
    while (*end == mark && digits_at(end + 1) == 3 && (!pairs || marks == pairs))
        end += 4, marks++;
    if (marks == pairs)
        return at;
    found->mark = mark;
    found->marks = marks;
    found->is_in_threes = !pairs;
    return end;
}

formatted match_formatted(const char *text) {
    const char *first = text + (*text == '-' || *text == '+');
    formatted found = {.lead = digits_at(first)};
    if (!found.lead || (found.lead > 1 && *first == '0'))
        return found;
    const char *end = first + found.lead;
    if (found.lead <= 3 && *first != '0')
        end = take_groups(&found, end);
    found.whole = (size_t)(end - text);
    if ((*end == ',' || (*end == '.' && found.mark)) && *end != found.mark && digits_at(end + 1)) {
        found.point = *end;
        end += 1 + digits_at(end + 1);
    }
    found.length = found.mark || found.point ? (size_t)(end - text) : 0;
    return found;
}
