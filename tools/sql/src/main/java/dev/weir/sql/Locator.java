package dev.weir.sql;

import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.SyntaxException;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/** Knows where each term, join and SELECT was written, and gives a refusal the place of the innermost one at fault. */
final class Locator {
    private final SqlText text;
    private final IdentityHashMap<Object, Integer> offsets = new IdentityHashMap<>();

    Locator(SqlText text) {
        this.text = text;
    }

    /** A locator that knows no positions, and so leaves every error as it is. */
    Locator blank() {
        return new Locator(text);
    }

    <T> T note(T part, int offset) {
        offsets.putIfAbsent(part, offset);
        return part;
    }

    <T> T get(Object part, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException refusal) {
            throw locate(part, refusal);
        }
    }

    void run(Object part, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException refusal) {
            throw locate(part, refusal);
        }
    }

    IllegalArgumentException locate(Object part, IllegalArgumentException refusal) {
        Integer offset = offsets.get(part);
        if (offset == null
                || refusal instanceof SyntaxException
                || (refusal instanceof SqlException own && own.located)) {
            return refusal;
        }
        SyntaxException placed = text.error(offset, String.valueOf(refusal.getMessage()));
        Throwable cause = refusal instanceof SqlException && refusal.getCause() != null ? refusal.getCause() : refusal;
        return new SqlException(String.valueOf(placed.getMessage()), cause, true);
    }
}
