package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Schema;
import dev.weir.sql.Value.Companions;
import dev.weir.sql.Value.Reading;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One column of a view in one pass: its value in each branch, brought to one type. */
final class ViewColumn {
    /** The forms in which the engine's view can select it. */
    enum Form {
        VALUE(""),
        JSON_NUMBER(":number"),
        JSON_BOOLEAN(":boolean"),
        READ_AS_TEXT(":as text"),
        READ_AS_NUMBER(":as number"),
        READ_AS_TIME(":as time");

        final String suffix;

        Form(String suffix) {
            this.suffix = suffix;
        }
    }

    private final List<Value> values;
    private final List<Expr> exprs;
    private final boolean grouped;

    /** If it is {@code grouped}, the cells that it came from are gone, and cannot be read in another way. */
    ViewColumn(List<Value> values, boolean grouped, Coercions as) {
        this.values = values;
        this.grouped = grouped;
        exprs = values.size() == 1
                ? List.of(values.get(0).expr())
                : widened(values.stream().map(as.common(values)).toList());
    }

    private static List<Expr> widened(List<Expr> exprs) {
        boolean real = exprs.stream().anyMatch(Expr.OfDouble.class::isInstance);
        boolean decimal = exprs.stream().anyMatch(Expr.OfDecimal.class::isInstance);
        return exprs.stream()
                .map(expr ->
                        real ? expr.toDouble() : decimal && expr instanceof Expr.OfInteger ? expr.toDecimal() : expr)
                .toList();
    }

    /** What each branch selects. */
    List<Expr> exprs(Form form) {
        return switch (form) {
            case VALUE -> exprs;
            case JSON_NUMBER -> companions().<Expr>map(Companions::number).toList();
            case JSON_BOOLEAN -> companions().<Expr>map(Companions::bool).toList();
            case READ_AS_TEXT -> readAs(Reading.TEXT);
            case READ_AS_NUMBER -> readAs(Reading.NUMBER);
            case READ_AS_TIME -> readAs(Reading.TIME);
        };
    }

    private Stream<Companions> companions() {
        return values.stream().map(value -> Objects.requireNonNullElse(Companions.of(value), Companions.NONE));
    }

    private List<Expr> readAs(Reading reading) {
        return values.stream()
                .map(value -> ((Value.Column) value).readAs().apply(reading))
                .toList();
    }

    /** The column as the next step sees it, given that step's handle for each form. */
    Value forReader(Function<Form, Expr> handle, Consumer<Reading> need) {
        if (values.stream().allMatch(Value.Null.class::isInstance)) {
            return new Value.Null();
        }
        Expr value = handle.apply(Form.VALUE);
        if (value instanceof Expr.OfText text && values.stream().anyMatch(Value.Untyped.class::isInstance)) {
            Companions companions = values.stream().allMatch(any -> Companions.of(any) == null)
                    ? null
                    : new Companions((Expr.OfDecimal) handle.apply(Form.JSON_NUMBER), (Expr.OfBoolean)
                            handle.apply(Form.JSON_BOOLEAN));
            return new Value.Untyped(text, need, companions);
        }
        if (!grouped && values.stream().allMatch(Value.Column.class::isInstance)) {
            return new Value.Column(
                    value,
                    reading -> handle.apply(
                            switch (reading) {
                                case TEXT -> Form.READ_AS_TEXT;
                                case NUMBER -> Form.READ_AS_NUMBER;
                                case TIME -> Form.READ_AS_TIME;
                            }));
        }
        if (values.stream().allMatch(Value.TimeOfDay.class::isInstance)) {
            return TimesOfDay.like(values.get(0), value);
        }
        return new Value.Typed(withDeclaredScale(value));
    }

    /** An output takes a decimal's precision and scale from its cast, so the reader repeats that. */
    private Expr withDeclaredScale(Expr value) {
        if (exprs.get(0) instanceof Expr.OfDecimal cast
                && !haveSameScale(cast, (Expr.OfDecimal) value)
                && exprs.stream().allMatch(other -> haveSameScale(cast, (Expr.OfDecimal) other))) {
            return value.toDecimal(cast.precision(), cast.scale());
        }
        return value;
    }

    private static boolean haveSameScale(Expr.OfDecimal one, Expr.OfDecimal other) {
        return one.precision() == other.precision() && one.scale() == other.scale();
    }

    void need(Reading reading) {
        for (Value value : values) {
            if (value instanceof Value.Untyped untyped) {
                untyped.need().accept(reading);
            }
        }
    }

    /** A handle of the right type and name, for a pass in which the engine's view does not exist. */
    Expr standIn(Form form, String name) {
        Expr like = exprs(form).get(0);
        Schema.Builder scratch = Schema.builder();
        if (like instanceof Expr.OfInteger) {
            return scratch.integer(name);
        } else if (like instanceof Expr.OfDecimal) {
            return scratch.decimal(name);
        } else if (like instanceof Expr.OfDouble) {
            return scratch.real(name);
        } else if (like instanceof Expr.OfBoolean) {
            return scratch.bool(name);
        }
        return like instanceof Expr.OfTimestamp ? scratch.timestamp(name) : scratch.text(name);
    }
}
