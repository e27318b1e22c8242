package dev.weir.flink.internal;

import dev.weir.Decimal;
import dev.weir.Expr;
import dev.weir.Values;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes the {@link KeyHash} of an event's or a row's keys. Savepoints depend on it, so it must never change. */
final class KeyReader {
    /** A null stands for a key that always hashes as null. */
    private final @Nullable Expr[] keys;

    private byte[] utf8 = new byte[64];

    KeyReader(List<Expr> keys) {
        this.keys = keys.toArray(Expr[]::new);
    }

    /** Where all keys are fields, one that is named again counts only the first time. */
    static KeyReader ofFields(List<Expr> fields) {
        KeyReader reader = new KeyReader(fields);
        for (int i = 0; i < fields.size(); i++) {
            if (fields.indexOf(fields.get(i)) < i) {
                reader.keys[i] = null;
            }
        }
        return reader;
    }

    long hash(Values values) {
        long hash = 0;
        for (Expr key : keys) {
            hash = KeyHash.combine(hash, key == null || values.isNull(key) ? KeyHash.NULL : hash(values, key));
        }
        return hash;
    }

    private long hash(Values values, Expr key) {
        if (key instanceof Expr.OfInteger integer) {
            return values.get(integer);
        } else if (key instanceof Expr.OfDecimal decimal) {
            Decimal value = Objects.requireNonNull(values.get(decimal));
            return value.isCompact() ? KeyHash.of(value.mantissa(), value.scale()) : KeyHash.of(value.toBigDecimal());
        } else if (key instanceof Expr.OfText text) {
            if (utf8.length < values.utf8Length(text)) {
                utf8 = new byte[2 * values.utf8Length(text)];
            }
            return KeyHash.of(utf8, 0, values.utf8(text, utf8, 0));
        } else if (key instanceof Expr.OfDouble real) {
            return KeyHash.of(values.get(real));
        }
        return key instanceof Expr.OfBoolean bool ? KeyHash.of(values.get(bool)) : values.get((Expr.OfTimestamp) key);
    }
}
