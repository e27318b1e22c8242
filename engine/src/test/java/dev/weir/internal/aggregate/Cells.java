package dev.weir.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.plan.AggregateKind;
import dev.weir.internal.plan.Node;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** An accumulator with a few cells, fed Longs, BigDecimals, Doubles, Strings and nulls. */
final class Cells {
    static final int COUNT = 4;
    static final int LANES = 64;
    /** Another aggregate's word comes before each cell's own. */
    private static final int OFFSET = 1;

    final MemoryBudget budget = MemoryBudget.unlimited();
    final Vector[] arguments;
    final Accumulator accumulator;
    final Vector result;
    private final Node.Aggregate aggregate;
    private final long[] words;

    Cells(Node.Aggregate aggregate) {
        this.aggregate = aggregate;
        arguments = aggregate.arguments().stream()
                .map(node -> new Vector(node.type(), LANES))
                .toArray(Vector[]::new);
        accumulator = Accumulators.create(aggregate, arguments, budget);
        result = new Vector(aggregate.type(), 2);
        words = new long[base(COUNT)];
    }

    static Cells of(AggregateKind kind, double parameter, Type... types) {
        return new Cells(aggregate(kind, parameter, types));
    }

    static Node.Aggregate aggregate(AggregateKind kind, double parameter, Type... types) {
        Type type = switch (kind) {
            case COUNT, COUNT_DISTINCT, APPROX_COUNT_DISTINCT -> Type.INTEGER;
            case SUM -> types[0] == Type.DOUBLE ? Type.DOUBLE : Type.DECIMAL;
            case MIN, MAX, FIRST, LAST -> types[0];
            case DISTINCT_SKETCH, PERCENTILE_SKETCH -> Type.TEXT;
            default -> Type.DOUBLE;
        };
        List<Node> fields = Arrays.stream(types)
                .<Node>map(each -> new Node.Field(2, each, each.label()))
                .toList();
        return new Node.Aggregate(kind, type, fields, parameter, null, null);
    }

    static void set(Vector vector, int lane, Object value) {
        if (value == null) {
            vector.setNull(lane);
        } else if (value instanceof BigDecimal decimal) {
            new Decimal128().set(decimal).storeIn(vector, lane);
        } else if (value instanceof Double real) {
            vector.setDouble(lane, real);
        } else if (value instanceof String text) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            vector.setText(lane, utf8, 0, utf8.length);
        } else {
            vector.setLong(lane, (Long) value);
        }
    }

    int base(int cell) {
        return cell * (OFFSET + accumulator.words());
    }

    /** Adds each value to a cell as an event with one argument. */
    Cells addEach(int cell, List<?> values) {
        values.forEach(value -> add(new int[] {cell}, Collections.singletonList(new Object[] {value})));
        return this;
    }

    /** Adds one batch, in lanes that are not the events' positions. */
    void add(int[] cells, List<Object[]> events) {
        int[] lanes = new int[cells.length];
        Arrays.setAll(lanes, i -> LANES - cells.length + i);
        for (int column = 0; column < arguments.length; column++) {
            arguments[column].reset();
            for (int i = 0; i < lanes.length; i++) {
                set(arguments[column], lanes[i], events.get(i)[column]);
            }
        }
        addLanes(Arrays.stream(cells).map(this::base).toArray(), lanes);
    }

    void addLanes(int[] bases, int[] lanes) {
        accumulator.add(words, OFFSET, bases, lanes, lanes.length);
    }

    void merge(int into, int from) {
        accumulator.merge(words, at(into), at(from));
    }

    void absorb(int into, int from) {
        absorbWithoutRelease(into, from);
        clear(from);
    }

    void absorbWithoutRelease(int into, int from) {
        accumulator.absorb(words, at(into), at(from));
    }

    void clear(int cell) {
        if (accumulator.isPooled()) {
            accumulator.release(words, at(cell));
        }
        Arrays.fill(words, at(cell), at(cell) + accumulator.words(), 0);
    }

    void finish(int cell) {
        result.reset();
        accumulator.finish(words, at(cell), result, 1);
    }

    Object value(int cell) {
        assertThat(words[base(cell)]).as("the neighbouring word").isZero();
        finish(cell);
        if (!result.isPresent(1)) {
            return null;
        }
        return switch (result.type) {
            case DECIMAL -> new Decimal128().set(result, 1).toBigDecimal();
            case DOUBLE -> result.getDouble(1);
            case TEXT -> new String(result.bytes, result.textOffset(1), result.textLength(1), StandardCharsets.UTF_8);
            default -> result.values[1];
        };
    }

    byte[] snapshot() {
        var bytes = new ByteArrayOutputStream();
        StateWriter out = new StateWriter().open(bytes);
        for (int cell = 0; cell < COUNT; cell++) {
            accumulator.write(words, at(cell), out);
        }
        out.flush();
        return bytes.toByteArray();
    }

    /** A new accumulator, read from this one's snapshot. */
    Cells restored() {
        Cells copy = new Cells(aggregate);
        StateReader in = new StateReader(new ByteArrayInputStream(snapshot()));
        for (int cell = 0; cell < COUNT; cell++) {
            copy.accumulator.read(copy.words, at(cell), in);
        }
        return copy;
    }

    private int at(int cell) {
        return base(cell) + OFFSET;
    }
}
