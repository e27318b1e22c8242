package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Expressions;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled term. All but {@link Typed} can still take a type from their context. */
sealed interface Value {
    /**
     * The types that a text column can be read as. If its uses need several, the last in this order becomes its type.
     */
    enum Reading {
        TEXT,
        NUMBER,
        TIME
    }

    /** What it is where the context asks for nothing. */
    Expr expr();

    /** What tells its values apart as keys. JSON numbers go by value, so 1.0 and 1 are one key, and "1" is another. */
    static List<Expr> keyParts(Value key) {
        Companions json = Companions.of(key);
        if (json == null) {
            return List.of(key.expr());
        }
        Expr textAlone = Expressions.choose(json.number().isNull(), key.expr(), Expressions.nullOf(key.expr()));
        return List.of(textAlone, json.number(), json.bool());
    }

    /** Has its type. */
    record Typed(Expr expr) implements Value {}

    /** The literal NULL. */
    record Null() implements Value {
        @Override
        public Expr.OfText expr() {
            return Expressions.nullOf(Expressions.literal(""));
        }
    }

    /** A literal in quotes, which can also stand for a number, a time or a duration. */
    record Quoted(String text) implements Value {
        @Override
        public Expr.OfText expr() {
            return Expressions.literal(text);
        }
    }

    /** {@code INTERVAL '5' SECOND}. */
    record Interval(Duration duration) implements Value {
        @Override
        public Expr expr() {
            throw new SqlException("an INTERVAL can only size a window, or be added to a time or taken from one");
        }
    }

    /** {@code INTERVAL 1 MONTH}. */
    record MonthInterval() implements Value {
        @Override
        public Expr expr() {
            throw new SqlException(Months.NO_FIXED_LENGTH);
        }
    }

    /** {@code t::TIME}, as text and as nanoseconds since midnight. */
    record TimeOfDay(Expr.OfText expr, Expr.OfInteger nanos) implements Value {}

    /**
     * An input column whose type is a number or a time. {@code readAs} reads the same cell as another type. Where the
     * original text is no longer available, reading it as text gives the typed value.
     */
    record Column(Expr expr, Function<Reading, Expr> readAs) implements Value {
        /** Drops the original text for a group's key, whose events can spell one value in several ways. */
        static Value withoutText(Value value) {
            return value instanceof Column column
                    ? new Column(
                            column.expr,
                            reading -> reading == Reading.TEXT ? column.expr : column.readAs.apply(reading))
                    : value;
        }
    }

    /**
     * Text from input columns that no use has given another type so far. {@code need} asks them to take one in the next
     * pass.
     */
    record Untyped(
            Expr.OfText expr,
            Consumer<Reading> need,
            @Nullable Companions companions) implements Value {}

    /** A JSON value as a number and as a boolean; each is null unless the value is one. */
    record Companions(Expr.OfDecimal number, Expr.OfBoolean bool) {
        static final Companions NONE = new Companions(
                Expressions.nullOf(Expressions.literal(0).toDecimal()), Expressions.nullOf(Expressions.literal(false)));

        static @Nullable Companions of(Value value) {
            return value instanceof Untyped untyped ? untyped.companions() : null;
        }
    }
}
