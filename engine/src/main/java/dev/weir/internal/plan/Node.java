package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression. Its {@code toString} is stored in state directories, so it never changes. */
public sealed interface Node {
    Type type();

    default List<Node> children() {
        return List.of();
    }

    /** Whether this node or any below it passes the test. */
    default boolean contains(Predicate<Node> test) {
        if (test.test(this)) {
            return true;
        }
        for (Node child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** This expression with each outermost part replaced for which the rule gives something. */
    default Node replace(Function<Node, @Nullable Node> rule) {
        Node replaced = rule.apply(this);
        if (replaced != null) {
            return replaced;
        } else if (this instanceof Call call) {
            return new Call(call.op, call.type, replaceAll(call.children, rule));
        } else if (this instanceof Custom custom) {
            return new Custom(custom.function, custom.type, replaceAll(custom.children, rule));
        } else if (this instanceof Analytic of) {
            return new Analytic(of.kind, of.type, replaceAll(of.children, rule), of.parameter);
        } else if (this instanceof Over over) {
            // The rule sees the function's arguments, but not the function, which is nothing without its clause.
            return new Over(
                    over.function.replace(part -> part.equals(over.function) ? null : rule.apply(part)),
                    over.clause.replace(rule));
        } else if (this instanceof Previous previous) {
            return new Previous((Aggregate) previous.aggregate.replace(rule));
        } else if (this instanceof Aggregate of) {
            Node filter = of.filter == null ? null : of.filter.replace(rule);
            return new Aggregate(of.kind, of.type, replaceAll(of.arguments, rule), of.parameter, filter, of.custom);
        }
        return this;
    }

    static List<Node> replaceAll(List<Node> nodes, Function<Node, @Nullable Node> rule) {
        return nodes.stream().map(node -> node.replace(rule)).toList();
    }

    /** A column of a named relation. Building the query turns it into a {@link Field} of all that the query reads. */
    record Column(String relation, int index, Type type, String name) implements Node {
        @Override
        public String toString() {
            return relation.isEmpty() ? name : relation + "." + name;
        }
    }

    /** An input column. */
    record Field(int index, Type type, String name) implements Node {
        public static final Field EVENT_TIME = new Field(0, Type.TIMESTAMP, "event_time");
        public static final Field PROCESSING_TIME = new Field(1, Type.TIMESTAMP, "processing_time");
        /** The index of the first field that a schema declares. */
        public static final int FIRST = 2;

        /** Whether it is the same field in another version of a schema, wherever it stands there. */
        public boolean isLike(Field other) {
            return name.equals(other.name) && type == other.type && (index < FIRST) == (other.index < FIRST);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A constant: a Long (integer or timestamp), BigDecimal, Double, String, Boolean or null. */
    record Literal(Type type, @Nullable Object value) implements Node {
        @Override
        public String toString() {
            if (value instanceof String text) {
                return "'" + text.replace("'", "''") + "'";
            }
            // Double.toString differs between JDKs.
            return value instanceof Double number && Double.isFinite(number)
                    ? new BigDecimal(number).toString()
                    : String.valueOf(value);
        }
    }

    /** A built-in function. */
    record Call(Op op, Type type, List<Node> children) implements Node {
        @Override
        public String toString() {
            return call(op == Op.CAST ? type.label() : op.name().toLowerCase(Locale.ROOT), children);
        }
    }

    /** A user's function. */
    record Custom(UserFunction function, Type type, List<Node> children) implements Node {
        @Override
        public String toString() {
            return call(function.toString(), children);
        }
    }

    /** An aggregate of the events that pass its filter. */
    record Aggregate(
            AggregateKind kind,
            Type type,
            List<Node> arguments,
            double parameter,
            @Nullable Node filter,
            @Nullable UserAggregate custom)
            implements Node {
        @Override
        public List<Node> children() {
            List<Node> children = new ArrayList<>(arguments);
            if (filter != null) {
                children.add(filter);
            }
            return children;
        }

        @Override
        public String toString() {
            List<Object> shown = new ArrayList<>(arguments);
            if (kind == AggregateKind.FIRST || kind == AggregateKind.LAST) {
                shown.remove(1);
            }
            if (parameter != 0) {
                shown.add(BigDecimal.valueOf(parameter).stripTrailingZeros().toPlainString());
            }
            String name = custom != null ? custom.toString() : kind.name().toLowerCase(Locale.ROOT);
            return call(name, shown) + (filter == null ? "" : " filter (" + filter + ")");
        }
    }

    /** An aggregate in the key's last earlier window that had events. */
    record Previous(Aggregate aggregate) implements Node {
        @Override
        public Type type() {
            return aggregate.type();
        }

        @Override
        public List<Node> children() {
            return List.of(aggregate);
        }

        @Override
        public String toString() {
            return call("previous", children());
        }
    }

    /** A function that stands only inside an {@link Over}. */
    record Analytic(
            AnalyticKind kind,
            Type type,
            List<Node> children,
            @Nullable Literal parameter) implements Node {
        @Override
        public String toString() {
            List<Node> shown = new ArrayList<>(children);
            if (parameter != null) {
                shown.add(1, parameter);
            }
            return call(kind.name().toLowerCase(Locale.ROOT), shown);
        }
    }

    /** An {@link Aggregate} or an {@link Analytic} over a row's partition. Building a query turns it into a step. */
    record Over(Node function, OverClause clause) implements Node {
        @Override
        public Type type() {
            return function.type();
        }

        /** What it reads of each row. The function is not among them, since it needs no GROUP BY. */
        @Override
        public List<Node> children() {
            return Stream.concat(function.children().stream(), clause.nodes().stream())
                    .toList();
        }

        public boolean ranks() {
            return function instanceof Analytic analytic && analytic.kind.ranks();
        }

        @Override
        public String toString() {
            return function + " over (" + clause + ")";
        }
    }

    /** A bound of the row's window. */
    enum Bound implements Node {
        WINDOW_START,
        WINDOW_END;

        @Override
        public Type type() {
            return Type.TIMESTAMP;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static String call(String name, List<?> arguments) {
        return arguments.stream().map(Object::toString).collect(Collectors.joining(", ", name + "(", ")"));
    }
}
