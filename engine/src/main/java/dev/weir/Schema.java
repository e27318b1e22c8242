package dev.weir;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.value.Type;
import java.util.ArrayList;
import java.util.List;

/** The fields of a stream's events, besides their time. Any field can be null. Immutable. */
public final class Schema {
    /** The most fields that a schema can have. */
    public static final int MAX_FIELDS = 4096;

    private final List<Expr> fields;

    private Schema(List<Expr> fields) {
        this.fields = List.copyOf(fields);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** In the order of their declaration. */
    public List<Expr> fields() {
        return fields;
    }

    /** The two times and the fields, each at its index. */
    List<Expr> columns() {
        List<Expr> all = new ArrayList<>(List.of(Expressions.eventTime(), Expressions.processingTime()));
        all.addAll(fields);
        return all;
    }

    void checkHasFieldsOf(Query query) {
        List<Node> known = columns().stream().map(column -> column.node).toList();
        QueryPlan reader = query.plan.readerOfOnlyStream().orElseThrow();
        List<Node> used = new ArrayList<>(reader.rowExpressions());
        used.addAll(reader.dedup().identity());
        if (reader.where() != null) {
            used.add(reader.where());
        }
        for (Node node : used) {
            if (node.contains(part -> part instanceof Node.Field field
                    && (field.index() >= known.size()
                            || !known.get(field.index()).equals(field)))) {
                throw new IllegalArgumentException(node + " uses a field of another schema than " + this);
            }
        }
    }

    @Override
    public String toString() {
        return fields.stream()
                .map(field -> field.name() + " " + field.node.type().label())
                .toList()
                .toString();
    }

    /** Declares fields. Each method returns the new field's handle. */
    public static final class Builder {
        private final List<Expr> fields = new ArrayList<>();

        private Builder() {}

        public Expr.OfInteger integer(String name) {
            return (Expr.OfInteger) add(name, Type.INTEGER);
        }

        public Expr.OfDecimal decimal(String name) {
            return (Expr.OfDecimal) add(name, Type.DECIMAL);
        }

        /** A double. */
        public Expr.OfDouble real(String name) {
            return (Expr.OfDouble) add(name, Type.DOUBLE);
        }

        public Expr.OfText text(String name) {
            return (Expr.OfText) add(name, Type.TEXT);
        }

        public Expr.OfBoolean bool(String name) {
            return (Expr.OfBoolean) add(name, Type.BOOLEAN);
        }

        /** A time other than the event's own. */
        public Expr.OfTimestamp timestamp(String name) {
            return (Expr.OfTimestamp) add(name, Type.TIMESTAMP);
        }

        public Schema build() {
            return new Schema(fields);
        }

        Expr add(String name, Type type) {
            if (fields.size() == MAX_FIELDS) {
                throw new IllegalArgumentException("a schema has at most " + MAX_FIELDS + " fields");
            }
            if (fields.stream().anyMatch(field -> field.name().equals(name))) {
                throw new IllegalArgumentException("the schema already has a field named " + name);
            }
            Expr field = Expr.of(new Node.Field(Node.Field.FIRST + fields.size(), type, name), null);
            fields.add(field);
            return field;
        }
    }
}
