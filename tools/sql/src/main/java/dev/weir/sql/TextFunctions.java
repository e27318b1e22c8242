package dev.weir.sql;

import static dev.weir.sql.Scalar.named;

import dev.weir.Expr;
import java.util.Map;

/** The functions that measure, search and rewrite text. */
final class TextFunctions {
    static final Map<String, Scalar> ALL = Map.ofEntries(
            named("length", 1, 1, of -> of.text(0).length()),
            named(
                    "trim",
                    1,
                    2,
                    of -> of.has(1) ? of.text(0).trim(of.text(1)) : of.text(0).trim()),
            named("replace", 3, 3, of -> of.text(0).replace(of.text(1), of.text(2))),
            named(
                    "split_part",
                    3,
                    3,
                    of -> of.text(0).splitPart(of.text(1), of.number(2).toInteger())),
            named("starts_with", 2, 2, of -> of.text(0).startsWith(of.text(1))),
            named("contains", 2, 2, of -> of.text(0).contains(of.text(1))),
            named("regexp_matches", 2, 3, of -> of.text(0).regexpMatches(pattern(of, options(of, 2, "")))),
            named("regexp_extract", 2, 4, of -> of.text(0).regexpExtract(pattern(of, options(of, 3, "")), group(of))),
            named("regexp_replace", 3, 4, TextFunctions::regexpReplace));

    private TextFunctions() {}

    private static Expr regexpReplace(Scalar.Arguments of) {
        String options = options(of, 3, "g");
        return options.contains("g")
                ? of.text(0).regexpReplaceAll(pattern(of, options), of.text(2))
                : of.text(0).regexpReplace(pattern(of, options), of.text(2));
    }

    private static int group(Scalar.Arguments of) {
        if (!of.has(2)) {
            return 0;
        } else if (of.term(2) instanceof Term.Literal literal
                && literal.value() instanceof Long group
                && group.intValue() == group) {
            return group.intValue();
        }
        throw of.notConstant(2, "a group's number, such as 1");
    }

    private static String options(Scalar.Arguments of, int index, String further) {
        String options = of.has(index) ? of.quoted(index, "options in quotes, such as 'i'") : "";
        if (!options.matches("[cilsmnp " + further + "]*")) {
            throw new SqlException(
                    "'" + options + "' are no options of " + of.call().function() + "; use "
                            + (further.isEmpty() ? "" : "g for every match, ")
                            + "i to ignore case, s to let . match a line break, or l for a literal pattern");
        }
        return options;
    }

    /** As in DuckDB, a later c undoes an i, and a later m, n or p an s. */
    private static String pattern(Scalar.Arguments of, String options) {
        String pattern = of.quoted(1, "a pattern in quotes, such as '[0-9]+'");
        String flags = (options.matches(".*i[^c]*") ? "i" : "") + (options.matches(".*s[^mnp]*") ? "s" : "");
        return (flags.isEmpty() ? "" : "(?" + flags + ")")
                + (options.contains("l") ? "\\Q" + pattern.replace("\\E", "\\E\\\\E\\Q") + "\\E" : pattern);
    }
}
