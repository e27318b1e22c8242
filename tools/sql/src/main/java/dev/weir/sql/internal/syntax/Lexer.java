package dev.weir.sql.internal.syntax;

import dev.weir.sql.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens, and drops its comments. */
final class Lexer {
    private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Set<String> PAIRS = Set.of("<=", ">=", "<>", "!=", "==", "||", "::");
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private final SqlText sql;
    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private int at;

    private Lexer(SqlText sql) {
        this.sql = sql;
        this.text = sql.text();
    }

    /** The last token is the end. */
    static List<Token> tokens(SqlText sql) {
        Lexer lexer = new Lexer(sql);
        while (lexer.at < lexer.text.length()) {
            lexer.step();
        }
        int end = lexer.tokens.isEmpty()
                ? 0
                : lexer.tokens.get(lexer.tokens.size() - 1).end();
        lexer.tokens.add(new Token(Kind.END, "", end, end));
        return lexer.tokens;
    }

    private void step() {
        int first = text.codePointAt(at);
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        if (Character.isWhitespace(first) || Character.isSpaceChar(first) || first == BYTE_ORDER_MARK) {
            at++;
        } else if (text.startsWith("--", at)) {
            int lineEnd = text.indexOf('\n', at);
            at = lineEnd < 0 ? text.length() : lineEnd;
        } else if (text.startsWith("/*", at)) {
            at = closing("*/", at + 2, "comment") + 2;
        } else if (first == '\'' || first == '"' || first == '`') {
            quoted(Character.toString(first), first == '\'' ? Kind.STRING : Kind.QUOTED_NAME);
        } else if (number.lookingAt()) {
            number(number.end());
        } else if (isWordPart(first)) {
            add(Kind.WORD, wordEnd(at));
        } else {
            boolean pair = PAIRS.contains(text.substring(at, Math.min(at + 2, text.length())));
            add(Kind.SYMBOL, at + (pair ? 2 : Character.charCount(first)));
        }
    }

    private void number(int end) {
        if (wordEnd(end) > end) {
            String word = text.substring(at, wordEnd(end));
            throw sql.error(
                    at, word + " is not a number; write a duration as '" + word + "', or a column as \"" + word + "\"");
        }
        add(Kind.NUMBER, end);
    }

    private void quoted(String quote, Kind kind) {
        int end = at;
        do {
            end = closing(quote, end + 1, "quote") + 1;
        } while (text.startsWith(quote, end));
        tokens.add(new Token(kind, text.substring(at + 1, end - 1).replace(quote + quote, quote), at, end));
        at = end;
    }

    private int closing(String mark, int from, String what) {
        int found = text.indexOf(mark, from);
        if (found < 0) {
            throw sql.error(at, "this " + what + " is never closed; end it with " + mark);
        }
        return found;
    }

    private int wordEnd(int from) {
        int end = from;
        while (end < text.length() && isWordPart(text.codePointAt(end))) {
            end = text.offsetByCodePoints(end, 1);
        }
        return end;
    }

    private static boolean isWordPart(int c) {
        return c == '@' || c == '$' || (Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    }

    private void add(Kind kind, int end) {
        tokens.add(new Token(kind, text.substring(at, end), at, end));
        at = end;
    }
}
