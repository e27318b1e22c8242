package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
