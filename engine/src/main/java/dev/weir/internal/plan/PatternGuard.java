package dev.weir.internal.plan;

/**
 * Refuses the patterns on which RE2/J's compiler would run out of memory or hang. It expands nested
 * repeats without a limit, and loops for ever when it folds the case of nine old Cyrillic letters. RE2/J
 * reports every other fault itself.
 */
final class PatternGuard {
    static final String TOO_LARGE = "the pattern is too large, with its repeats written out;"
            + " use + or * in place of large counts, or several patterns";

    private static final int MOST_DEPTH = 100;
    private static final int FIRST_ENDLESS = 0x1C80;
    private static final int LAST_ENDLESS = 0x1C88;
    /** RE2/J leaves a range alone that holds all from 'A' to this. */
    private static final int LAST_FOLDED = 0x1044F;
    /** Stands for an escape whose value does not matter. */
    private static final int SOME_LETTER = 'a';

    private final String pattern;
    private int at;

    PatternGuard(String pattern) {
        this.pattern = pattern;
    }

    void check() {
        group(false, 0);
    }

    /** Reads to the end of a group, and returns how many characters it has with its repeats written out. */
    private long group(boolean ignoresCase, int depth) {
        PlanRules.refuseIf(depth > MOST_DEPTH, "a pattern's parentheses nest at most " + MOST_DEPTH + " deep");
        long size = 0;
        long last = 0;
        while (at < pattern.length() && !skip(")")) {
            long count = repeats();
            if (count > 0) {
                size += last * (count - 1);
                last *= count;
            } else if (skip("(")) {
                boolean inside = flags(ignoresCase);
                if (skip(")")) {
                    ignoresCase = inside;
                } else {
                    last = 1 + group(inside, depth + 1);
                    size += last;
                }
            } else {
                size += atom(ignoresCase);
                last = 1;
            }
            PlanRules.refuseIf(size > Patterns.MOST_INSTRUCTIONS, TOO_LARGE);
        }
        return size;
    }

    /** The greatest count of a repeat that stands here, or at least 1; else 0. */
    private long repeats() {
        if (skip("*") || skip("+") || skip("?")) {
            return 1;
        }
        int start = at;
        if (skip("{")) {
            long count = number(10);
            count = Math.max(count, skip(",") ? number(10) : 0);
            if (skip("}")) {
                return Math.max(1, count);
            }
        }
        at = start;
        return 0;
    }

    private boolean flags(boolean ignoresCase) {
        boolean on = true;
        for (boolean any = skip("?"); any && at < pattern.length() && "imsU-".indexOf(pattern.charAt(at)) >= 0; at++) {
            on &= pattern.charAt(at) != '-';
            ignoresCase = pattern.charAt(at) == 'i' ? on : ignoresCase;
        }
        return ignoresCase;
    }

    /** Returns how many characters it stands for. */
    private int atom(boolean ignoresCase) {
        int count = 0;
        if (skip("\\Q")) {
            for (; at < pattern.length() && !skip("\\E"); count++) {
                int letter = next();
                checkRange(letter, letter, ignoresCase);
            }
            return count;
        } else if (skip("[")) {
            characterClass(ignoresCase);
        } else {
            int letter = character();
            checkRange(letter, letter, ignoresCase);
        }
        return 1;
    }

    private void characterClass(boolean ignoresCase) {
        skip("^");
        for (boolean first = true; at < pattern.length() && (first || !skip("]")); first = false) {
            if (pattern.startsWith("[:", at) && pattern.indexOf(":]", at) >= 0) {
                at = pattern.indexOf(":]", at) + 2;
            } else {
                int low = character();
                checkRange(low, !pattern.startsWith("-]", at) && skip("-") ? character() : low, ignoresCase);
            }
        }
    }

    private int character() {
        if (skip("\\x{")) {
            int value = (int) number(16);
            skip("}");
            return value;
        } else if (skip("\\x")) {
            int end = Math.min(at + 2, pattern.length());
            int value = end - at == 2 ? 16 * Character.digit(pattern.charAt(at), 16) + 15 : SOME_LETTER;
            at = end;
            return value;
        }
        skip("\\");
        return at < pattern.length() ? next() : SOME_LETTER;
    }

    private static void checkRange(int low, int high, boolean ignoresCase) {
        PlanRules.refuseIf(
                ignoresCase
                        && Math.min(low, high) <= LAST_ENDLESS
                        && Math.max(low, high) >= FIRST_ENDLESS
                        && (low > 'A' || high < LAST_FOLDED),
                "a pattern cannot ignore the case of U+1C80 to U+1C88, nor of a range that holds them;"
                        + " put that part in (?-i:...)");
    }

    private long number(int radix) {
        long value = 0;
        for (; at < pattern.length() && Character.digit(pattern.charAt(at), radix) >= 0; at++) {
            value = Math.min(Integer.MAX_VALUE, value * radix + Character.digit(pattern.charAt(at), radix));
        }
        return value;
    }

    private int next() {
        int letter = pattern.codePointAt(at);
        at += Character.charCount(letter);
        return letter;
    }

    private boolean skip(String text) {
        boolean here = pattern.startsWith(text, at);
        at += here ? text.length() : 0;
        return here;
    }
}
