/* A skipped line is the one way to lose a value unseen, so a title has to look like nothing else. */
#include "cli/values/title.h"

#include "cli/console/support.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_sign(char c) { return ispunct((unsigned char)c) || isspace((unsigned char)c); }

/* The cell without the punctuation around it. */
static cell core_of(cell which) {
    while (which.length && is_sign(*which.text))
        which.text++, which.length--;
    while (which.length && is_sign(which.text[which.length - 1]))
        which.length--;
    return which;
}

/* Excel's errors in every language, such as #DIV/0!, #NAME?, #WERT!, #N/A and #NV, and those of LibreOffice. */
static bool is_spreadsheet_error(cell which) {
    if (*which.text != '#')
        return strncmp(which.text, "Err:", 4) == 0;
    return strchr("!?", which.text[which.length - 1]) || (which.text[1] == 'N' && which.length <= 4);
}

bool is_word(cell which) {
    static const char *const stand_ins[] = {"NA",  "N/A",      "n.a",       "NaN",  "null", "nil",
                                            "inf", "infinity", "undefined", "None", "true", "false"};
    const cell core = core_of(which);
    if (!core.length || is_spreadsheet_error(which))
        return false;
    for (size_t i = 0; i < COUNT(stand_ins); i++)
        if (strlen(stand_ins[i]) == core.length && strncasecmp(core.text, stand_ins[i], core.length) == 0)
            return false;
    for (size_t i = 0; i < core.length && !isalpha((unsigned char)core.text[i]); i++)
        if (isdigit((unsigned char)core.text[i]))
            return false;
    return true;
}

title read_title(values *list, const char *line) {
    const size_t length = strcspn(line, "\n");
    char *copy = memcpy(allocate(length + 1, 1), line, length);
    cursor in = cursor_open(copy, (place){0}, false);
    title found = {1, SPACES};
    size_t cells = 0;
    bool fits = true, has_word = false, after_value = false;
    for (gap before = skip_gap(&in, true); fits && !at_line_end(&in); before = skip_gap(&in, false), cells++) {
        const cell next = read_any_cell(&in);
        const bool apart = before != SPACES && before != LINE_START, value = is_value(list, next);
        fits = !(apart && (value || after_value)) && (cells || is_word(next) || !core_of(next).length);
        has_word |= is_word(next);
        after_value = value;
        if (apart)
            found = (title){found.names + 1, before == TIGHT_COMMA ? LOOSE_COMMA : before};
    }
    cursor_close(&in);
    free(copy);
    if (!fits || !has_word || after_value)
        return (title){0};
    return found.names > 1 ? found : (title){cells, SPACES};
}
