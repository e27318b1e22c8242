package dev.weir.internal.expr;

import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A program whose lanes are written and read as Java values. A value's class gives its type. */
final class Batch {
    record Bad(long cause) {}

    static final Bad FAILED_CAST = new Bad(Vector.FAILED_CAST);
    static final int CAPACITY = 16;

    final Vector[] inputs = new Vector[16];
    final Program program;

    private int fields;

    Batch(ZoneId zone) {
        program = new Program(inputs, CAPACITY, zone);
    }

    Batch() {
        this(ZoneOffset.UTC);
    }

    /** Applies a function to one lane of present values. */
    static Object call(Op op, Type type, Object... arguments) {
        return new Batch().apply(op, type, arguments);
    }

    Object apply(Op op, Type type, Object... arguments) {
        List<Node> children = new ArrayList<>();
        for (Object argument : arguments) {
            children.add(field(typeOf(argument), argument));
        }
        return run(Calls.of(op, type, children.toArray(Node[]::new)), 1).get(0);
    }

    Node.Field field(Type type, Object... values) {
        Node.Field field = new Node.Field(fields, type, "field" + fields);
        inputs[fields++] = new Vector(type, CAPACITY);
        fill(field, values);
        return field;
    }

    void fill(Node.Field field, Object... values) {
        Vector vector = inputs[field.index()];
        vector.reset();
        for (int lane = 0; lane < values.length; lane++) {
            write(vector, lane, values[lane]);
        }
    }

    /** Also checks that the result is called dense just when it is. */
    List<Object> run(Node node, int lanes) {
        Vector result = program.add(node);
        program.run(lanes);
        if (result.dense != IntStream.range(0, lanes).allMatch(result::isPresent)) {
            throw new AssertionError(node + " has dense = " + result.dense);
        }
        return IntStream.range(0, lanes).mapToObj(lane -> read(result, lane)).toList();
    }

    static BigDecimal decimal(String text) {
        return new BigDecimal(text);
    }

    static Type typeOf(Object value) {
        return switch (value.getClass().getSimpleName()) {
            case "Long" -> Type.INTEGER;
            case "BigDecimal" -> Type.DECIMAL;
            case "Double" -> Type.DOUBLE;
            case "String" -> Type.TEXT;
            case "Boolean" -> Type.BOOLEAN;
            case "Instant" -> Type.TIMESTAMP;
            default -> throw new IllegalArgumentException("no type holds " + value);
        };
    }

    private static void write(Vector vector, int lane, Object value) {
        if (value == null) {
            vector.setNull(lane);
        } else if (value instanceof Bad bad) {
            vector.setBad(lane, bad.cause());
        } else {
            switch (vector.type) {
                case INTEGER -> vector.setLong(lane, (Long) value);
                case DECIMAL -> new Decimal128().set((BigDecimal) value).storeIn(vector, lane);
                case DOUBLE -> vector.setDouble(lane, (Double) value);
                case TEXT -> Texts.set(vector, lane, (String) value);
                case BOOLEAN -> vector.setLong(lane, (Boolean) value ? 1 : 0);
                case TIMESTAMP -> vector.setLong(lane, nanos((Instant) value));
            }
        }
    }

    private static long nanos(Instant instant) {
        return instant.getEpochSecond() * 1_000_000_000L + instant.getNano();
    }

    private static Object read(Vector vector, int lane) {
        if (!vector.isPresent(lane)) {
            return vector.states[lane] == Vector.BAD ? new Bad(vector.values[lane]) : null;
        }
        return switch (vector.type) {
            case INTEGER -> vector.values[lane];
            case DECIMAL -> new Decimal128().set(vector, lane).toBigDecimal();
            case DOUBLE -> vector.getDouble(lane);
            case TEXT ->
                new String(vector.bytes, vector.textOffset(lane), vector.textLength(lane), StandardCharsets.UTF_8);
            case BOOLEAN -> vector.isTrue(lane);
            case TIMESTAMP -> Instant.ofEpochSecond(0, vector.values[lane]);
        };
    }
}
