package dev.weir.sql.internal.syntax;

import java.util.Locale;

/** A piece of the SQL, from {@code start} to {@code end}. Its text is without any quotes. */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    /** A word in upper case, or a symbol; empty for any other token, so that nothing quoted is taken for a keyword. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }

    boolean is(String keyword) {
        return keyword().equals(keyword);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }
}
