package dev.weir.internal.plan;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.internal.value.Type;

/** Builds the calls that take a regular expression, and refuses those that could never work. */
public final class Patterns {
    /** Matching can go one call deeper for each instruction, and must fit in a thread's stack. */
    static final int MOST_INSTRUCTIONS = 5_000;

    private Patterns() {}

    public static Node matches(Node text, String pattern) {
        compile(pattern);
        return Calls.of(Op.REGEXP_MATCHES, Type.BOOLEAN, text, Calls.text(pattern));
    }

    public static Node extract(Node text, String pattern, int group) {
        int groups = compile(pattern).groupCount();
        PlanRules.refuseIf(
                group < 0 || group > groups,
                "the pattern '" + pattern + "' has no group " + group + "; 0 is the whole match, and each pair of"
                        + " parentheses adds one");
        return Calls.of(Op.REGEXP_EXTRACT, Type.TEXT, text, Calls.text(pattern), Calls.integer(group));
    }

    public static Node replace(Op op, Node text, String pattern, Node replacement) {
        int groups = compile(pattern).groupCount();
        if (replacement instanceof Node.Literal literal && literal.value() instanceof String written) {
            PlanRules.refuseIf(
                    !isReplacement(written, groups),
                    "in the replacement '" + written + "' a backslash must come before another, or before the number of"
                            + " a group, from 0 to " + Math.min(groups, 9));
        }
        return Calls.of(op, Type.TEXT, text, Calls.text(pattern), replacement);
    }

    /** Whether each backslash comes before another, or before the digit of a group. */
    public static boolean isReplacement(CharSequence text, int groups) {
        for (int at = 0; at < text.length(); at += text.charAt(at) == '\\' ? 2 : 1) {
            char next = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
            if (text.charAt(at) == '\\' && next != '\\' && (next < '0' || next > '0' + Math.min(groups, 9))) {
                return false;
            }
        }
        return true;
    }

    public static Pattern compile(String pattern) {
        new PatternGuard(pattern).check();
        try {
            Pattern compiled = Pattern.compile(pattern);
            PlanRules.refuseIf(compiled.programSize() > MOST_INSTRUCTIONS, PatternGuard.TOO_LARGE);
            return compiled;
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'" + pattern + "' is not a regular expression: " + e.getDescription() + " in '" + e.getPattern()
                            + "'. The syntax is RE2's, with no back references or lookaround",
                    e);
        }
    }
}
