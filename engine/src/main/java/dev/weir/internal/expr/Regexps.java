package dev.weir.internal.expr;

import com.google.re2j.Matcher;
import dev.weir.internal.plan.Patterns;
import dev.weir.internal.value.Utf8;
import dev.weir.internal.value.Vector;

/** The functions of a regular expression. RE2/J allocates for each search. A byte that is not UTF-8 reads as U+FFFD. */
final class Regexps {
    private final Vector text;
    private final Vector result;
    private final Matcher matcher;
    private final StringBuilder input = new StringBuilder();
    private final StringBuilder template = new StringBuilder();
    private final StringBuilder output = new StringBuilder();

    Regexps(Vector text, String pattern, Vector result) {
        this.text = text;
        this.result = result;
        matcher = Patterns.compile(pattern).matcher("");
    }

    Kernel matches() {
        return TextMemo.of(text, result, lane -> result.setLong(lane, findFirst(lane) ? 1 : 0));
    }

    Kernel extract(int group) {
        return TextMemo.of(text, result, lane -> {
            output.setLength(0);
            if (findFirst(lane)) {
                appendGroup(group);
            }
            Texts.set(result, lane, output);
        });
    }

    /** A replacement in which a backslash names no group of the pattern replaces nothing. */
    Kernel replace(Vector replacement, boolean all) {
        return Kernel.perLane(lane -> {
            read(replacement, lane, template);
            if (Patterns.isReplacement(template, matcher.groupCount()) && findFirst(lane)) {
                replaceFound(lane, all);
            } else {
                result.copy(lane, text, lane);
            }
        });
    }

    private void replaceFound(int lane, boolean all) {
        int most = Math.max(TextSearch.MOST_GROWN_BYTES, text.textLength(lane));
        output.setLength(0);
        int copied = 0;
        do {
            output.append(input, copied, matcher.start());
            appendReplacement(most);
            copied = matcher.end();
        } while (all && output.length() <= most && findAfter(copied));
        output.append(input, copied, input.length());
        if (output.length() > most) {
            result.setBad(lane, Vector.FAILED_CAST);
        } else {
            Texts.set(result, lane, output);
        }
    }

    private void appendReplacement(int most) {
        for (int at = 0; at < template.length() && output.length() <= most; at++) {
            char each = template.charAt(at);
            if (each != '\\' || template.charAt(++at) == '\\') {
                output.append(each);
            } else {
                appendGroup(template.charAt(at) - '0');
            }
        }
    }

    private void appendGroup(int group) {
        if (matcher.start(group) >= 0) {
            output.append(input, matcher.start(group), matcher.end(group));
        }
    }

    private boolean findFirst(int lane) {
        read(text, lane, input);
        return matcher.reset(input).find();
    }

    /** An empty match does not count right where the last one ended. */
    private boolean findAfter(int end) {
        if (!matcher.find(end)) {
            return false;
        }
        return matcher.end() > end || (end < input.length() && matcher.find(input.offsetByCodePoints(end, 1)));
    }

    private static void read(Vector texts, int lane, StringBuilder into) {
        into.setLength(0);
        Utf8.decode(texts.bytes, texts.textOffset(lane), texts.textLength(lane), into);
    }
}
