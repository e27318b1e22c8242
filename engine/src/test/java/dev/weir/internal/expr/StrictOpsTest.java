package dev.weir.internal.expr;

import static dev.weir.internal.expr.Batch.FAILED_CAST;
import static dev.weir.internal.expr.Batch.call;
import static dev.weir.internal.expr.Batch.decimal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.expr.Batch.Bad;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.value.Type;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The functions that need all their arguments. */
class StrictOpsTest {
    /** The constants follow the arguments, and are what the function takes only as literals. */
    record Example(Op op, Object result, List<Object> arguments, List<Node> constants) {
        Node over(Node[] fields) {
            return Calls.of(
                    op,
                    Batch.typeOf(result),
                    Stream.concat(Stream.of(fields), constants.stream()).toArray(Node[]::new));
        }

        Example with(Node... literals) {
            return new Example(op, result, arguments, List.of(literals));
        }
    }

    private static final String NINES = "9".repeat(38);
    private static final Instant NOON = Instant.parse("2024-07-01T12:00:00Z");
    private static final Instant MIDNIGHT = Instant.parse("2024-07-01T00:00:00Z");

    static final List<Example> EXAMPLES = List.of(
            example(Op.ADD, decimal("0.3"), decimal("0.1"), decimal("0.2")),
            example(Op.ADD, decimal("1" + "0".repeat(37) + "e1"), decimal(NINES), decimal("0.5")),
            example(Op.ADD, 0.75, 0.5, 0.25),
            example(Op.SUBTRACT, decimal("-0.95"), decimal("1.05"), decimal("2")),
            example(Op.SUBTRACT, 0.25, 0.5, 0.25),
            example(Op.MULTIPLY, decimal("3.750"), decimal("1.50"), decimal("2.5")),
            example(Op.MULTIPLY, decimal("9".repeat(37) + "8e38"), decimal(NINES), decimal(NINES)),
            example(Op.MULTIPLY, 0.125, 0.5, 0.25),
            example(Op.MODULO, decimal("-1.5"), decimal("-7.5"), decimal("2")),
            example(Op.MODULO, decimal("1"), decimal("1e100"), decimal("3")),
            example(Op.MODULO, 1.5, 7.5, -2.0),
            example(Op.DIVIDE, 3.0, decimal("0.3"), decimal("0.1")),
            example(Op.DIVIDE, -1e38, decimal(NINES), decimal("-1")),
            example(Op.DIVIDE, 2.0, 0.5, 0.25),
            example(Op.NEGATE, decimal("9223372036854775808"), decimal("-9223372036854775808")),
            example(Op.NEGATE, -0.5, 0.5),
            example(Op.ABS, decimal("1.50"), decimal("-1.50")),
            example(Op.ABS, 0.5, -0.5),
            example(Op.FLOOR, decimal("-2"), decimal("-1.01")),
            example(Op.FLOOR, -2.0, -1.01),
            example(Op.CEIL, decimal("1"), decimal("1e-60")),
            example(Op.CEIL, 0.0, -0.5),
            example(Op.ROUND, decimal("-2.5"), decimal("-2.45"), 1L),
            example(Op.ROUND, decimal("1.3e3"), decimal("1250"), -2L),
            example(Op.ROUND, decimal("0"), decimal("1250"), Long.MIN_VALUE),
            example(Op.ROUND, decimal("1.5"), decimal("1.5"), Long.MAX_VALUE),
            example(Op.ROUND, 2.68, 2.675, 2L),
            example(Op.ROUND, -3.0, -2.5, 0L),
            example(Op.ROUND, 0.0, 0.49999999999999994, 0L),
            example(Op.ROUND, Double.NaN, Double.NaN, 2L),
            example(Op.FIT, decimal("1.50"), decimal("1.5"), 3L, 2L),
            example(Op.FIT, decimal("-9.99"), decimal("-9.985"), 3L, 2L),
            example(Op.EQUAL, true, decimal("1e30"), decimal("1" + "0".repeat(30))),
            example(Op.EQUAL, true, -0.0, 0.0),
            example(Op.EQUAL, true, Double.NaN, Double.NaN),
            example(Op.EQUAL, true, "é", "é"),
            example(Op.EQUAL, false, "ab", "ac"),
            example(Op.EQUAL, false, "ab", "abc"),
            example(Op.EQUAL, false, 1L, 2L),
            example(Op.LESS, true, Long.MIN_VALUE, Long.MAX_VALUE),
            example(Op.LESS, true, decimal("1.09"), decimal("1.1")),
            example(Op.LESS, false, -0.0, 0.0),
            example(Op.LESS, true, Double.POSITIVE_INFINITY, Double.NaN),
            example(Op.LESS, true, "z", "é"),
            example(Op.LESS, true, "ﬁ", "😀"),
            example(Op.LESS, true, "ab", "abc"),
            example(Op.LESS, true, false, true),
            example(Op.LESS, false, NOON, NOON),
            example(Op.NOT, false, true),
            example(Op.NOT, true, false),
            example(Op.LIKE, true, "50% é", "__!%%_", "!"),
            example(Op.LOWER, "aéσ𐐨ⱥ", "AÉΣ𐐀Ⱥ"),
            example(Op.LOWER, "ⱥ".repeat(300), "Ⱥ".repeat(300)),
            example(Op.UPPER, "AÉΣ𐐀1", "aéσ𐐨1"),
            example(Op.SUBSTRING, "😀c", "é😀cd", 2L, 2L),
            example(Op.SUBSTRING, "bc", "abc", 2L, Long.MAX_VALUE),
            example(Op.SUBSTRING, "a", "abc", 0L, 2L),
            example(Op.SUBSTRING, "", "abc", 2L, -1L),
            example(Op.SUBSTRING, "", "abc", Long.MAX_VALUE, 1L),
            example(Op.SUBSTRING, "", "abc", Long.MIN_VALUE, Long.MIN_VALUE),
            example(Op.CONCAT, "é".repeat(100) + "x".repeat(400), "é".repeat(100), "x".repeat(400)),
            example(Op.LENGTH, 3L, "é😀c"),
            example(Op.TRIM, "a-b", "-éa-bé", "é-"),
            example(Op.REPLACE, "x😀y😀", "x--y--", "--", "😀"),
            example(Op.SPLIT_PART, "b", "a/b/c", "/", -2L),
            example(Op.STARTS_WITH, true, "éa", "é"),
            example(Op.CONTAINS, false, "abc", "ac"),
            example(Op.SQRT, 1.5, 2.25),
            example(Op.LN, 0.0, 1.0),
            example(Op.LOG10, 3.0, 1000.0),
            example(Op.EXP, 1.0, 0.0),
            example(Op.POWER, 0.125, 2.0, -3.0),
            example(Op.SIGN, -1L, decimal("-0.01")),
            example(Op.SIGN, 1L, 0.5),
            example(Op.REGEXP_MATCHES, true, "a12").with(Calls.text("[0-9]+")),
            example(Op.REGEXP_EXTRACT, "2", "a12").with(Calls.text("1(.)"), Calls.integer(1)),
            example(Op.REGEXP_REPLACE, "a#2", "a12").with(Calls.text("[0-9]"), Calls.text("#")),
            example(Op.REGEXP_REPLACE_ALL, "a##", "a12").with(Calls.text("[0-9]"), Calls.text("#")),
            example(Op.DATE_TRUNC, MIDNIGHT, NOON).with(Calls.text("day")),
            example(Op.TIME_BUCKET, NOON, NOON.plusNanos(9)).with(Calls.integer(10), Calls.integer(0)),
            example(Op.MONTH_BUCKET, MIDNIGHT, NOON).with(Calls.integer(3), Calls.integer(0)),
            example(Op.EXTRACT, 12L, NOON).with(Calls.text("hour")),
            example(Op.SHIFT, NOON.minusNanos(5), NOON, -5L),
            example(Op.SHIFT, Instant.ofEpochSecond(0, Long.MAX_VALUE), NOON, Long.MAX_VALUE),
            example(Op.CAST, decimal("0.30000000000000004"), 0.1 + 0.2),
            example(Op.CAST, decimal(NINES), NINES),
            example(Op.CAST, 1e-300, "1e-300"),
            example(Op.CAST, Double.NaN, "nan"),
            example(Op.CAST, 12L, "1.25e1"),
            example(Op.CAST, true, "Yes"),
            example(Op.CAST, "1.5E300", 1.5e300),
            example(Op.CAST, "-0." + NINES, decimal("-0." + NINES)),
            example(Op.CAST, "-9223372036854775808", Long.MIN_VALUE),
            example(Op.CAST, "2024-07-01T12:00:00.001Z", NOON.plusMillis(1)),
            example(Op.CAST, NOON, "2024-07-01 12:00"));

    @Test
    void examplesCoverEveryStrictFunction() {
        Set<Op> covered = EnumSet.of(Op.AND, Op.OR, Op.IS_NULL, Op.CHOOSE, Op.COALESCE, Op.LEAST, Op.GREATEST, Op.TRY);
        // Only an aggregate makes a sketch, so the check of one is tested with the aggregates that merge them.
        covered.addAll(Set.of(Op.AS_DISTINCT_SKETCH, Op.AS_PERCENTILE_SKETCH));
        EXAMPLES.forEach(example -> covered.add(example.op()));
        assertThat(covered).containsExactly(Op.values());
    }

    @ParameterizedTest
    @FieldSource("EXAMPLES")
    void givesItsValueUnlessAnArgumentIsNullOrBad(Example example) {
        int count = example.arguments().size();
        for (int absent = 0; absent < count; absent++) {
            Batch batch = new Batch();
            Node.Field[] fields = new Node.Field[count];
            for (int i = 0; i < count; i++) {
                Object x = example.arguments().get(i);
                fields[i] = i == absent
                        ? batch.field(Batch.typeOf(x), x, null, new Bad(7), x, new Bad(8), x)
                        : batch.field(Batch.typeOf(x), x, x, x, x, null, x);
            }
            Object y = example.result();
            assertThat(batch.run(example.over(fields), 6)).containsExactly(y, null, new Bad(7), y, new Bad(8), y);

            for (int i = 0; i < count; i++) {
                batch.fill(
                        fields[i],
                        example.arguments().get(i),
                        example.arguments().get(i));
            }
            assertThat(batch.run(example.over(fields), 2)).containsExactly(y, y);
        }
    }

    static Stream<Example> allButRegularExpressions() {
        return EXAMPLES.stream().filter(example -> !example.op().name().startsWith("REGEXP"));
    }

    @ParameterizedTest
    @MethodSource("allButRegularExpressions")
    void allocatesNothing(Example example) {
        Batch batch = new Batch(ZoneId.of("Europe/Berlin"));
        batch.program.add(example.over(example.arguments().stream()
                .map(x -> batch.field(Batch.typeOf(x), x, null, x, new Bad(3)))
                .toArray(Node[]::new)));
        assertThat(bytesAllocatedBy(batch.program, 4)).isZero();
    }

    @Test
    void aZeroDivisorGivesNull() {
        assertThat(Arrays.asList(
                        call(Op.DIVIDE, Type.DOUBLE, decimal("1"), decimal("0.00")),
                        call(Op.DIVIDE, Type.DOUBLE, 1.0, -0.0),
                        call(Op.MODULO, Type.DECIMAL, decimal("1"), decimal("0")),
                        call(Op.MODULO, Type.DOUBLE, 1.0, 0.0)))
                .containsOnlyNulls();
    }

    @Test
    void aDecimalThatDoesNotFitIsBad() {
        assertThat(call(Op.FIT, Type.DECIMAL, decimal("9.995"), 3L, 2L)).isEqualTo(FAILED_CAST);
        assertThat(call(Op.FIT, Type.DECIMAL, decimal("1e20"), 38L, 18L)).isEqualTo(FAILED_CAST);
    }

    /** The least of a few rounds, since the first ones load classes and grow vectors. */
    static long bytesAllocatedBy(Program program, int lanes) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20; i++) {
                program.run(lanes);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    private static Example example(Op op, Object result, Object... arguments) {
        return new Example(op, result, List.of(arguments), List.of());
    }
}
