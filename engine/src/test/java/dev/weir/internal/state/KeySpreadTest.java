package dev.weir.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts the probes that finding a key takes. Random hashes take 1.5 on average in an index that is half full. */
class KeySpreadTest {
    private static final int KEYS = 1 << 15;
    private static final double MOST_PROBES = 2.5;

    /** The values of the key with a given number. */
    record Pattern(String name, List<Type> types, LongFunction<List<Object>> values) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Pattern> patterns() {
        List<Pattern> all = new ArrayList<>();
        for (long step :
                new long[] {1, -1, 2, 10, 987, 1000, 4096, 46_368, 1 << 20, 1L << 32, (1L << 32) + 1, 1L << 48}) {
            all.add(single("integers by " + step, Type.INTEGER, i -> i * step));
        }
        for (long step : new long[] {1_000_000, 1_000_000_000, 60_000_000_000L, 86_400_000_000_000L}) {
            all.add(single("times by " + step, Type.TIMESTAMP, i -> 1_700_000_000_000_000_000L + i * step));
        }
        all.add(single("two numbers in one", Type.INTEGER, i -> (i / 128) << 32 | i % 128));
        all.add(single("whole doubles", Type.DOUBLE, i -> (double) i));
        all.add(single("doubles by a tenth", Type.DOUBLE, i -> i / 10.0));
        all.add(single("cents", Type.DECIMAL, i -> i));
        all.add(single("digits", Type.TEXT, Long::toString));
        all.add(single("letters", Type.TEXT, i -> Long.toString(i, 36)));
        all.add(single("eight digits", Type.TEXT, i -> Long.toString(10_000_000 + i)));
        all.add(single("a long prefix", Type.TEXT, i -> "gateway/eu-west/device-" + i));
        all.add(single("a long suffix", Type.TEXT, i -> i + ".devices.example.org"));
        all.add(single(
                "a repeated word", Type.TEXT, i -> Long.toString(10_000_000 + i).repeat(2)));
        all.add(new Pattern("a grid", List.of(Type.INTEGER, Type.INTEGER), i -> List.of(i / 128, i % 128)));
        all.add(new Pattern("a diagonal", List.of(Type.INTEGER, Type.INTEGER), i -> List.of(i, i)));
        all.add(new Pattern("a flag and a name", List.of(Type.BOOLEAN, Type.TEXT), i -> List.of(i % 2, "k" + i / 2)));
        return all.stream();
    }

    @ParameterizedTest
    @MethodSource("patterns")
    void regularKeysInRegularWindowsTakeFewProbes(Pattern pattern) {
        for (int windows : new int[] {1, 8, 256, 4096, KEYS}) {
            assertThat(meanProbes(pattern, KEYS / windows, windows))
                    .as("in %d windows", windows)
                    .isLessThan(MOST_PROBES);
        }
    }

    @Test
    void aThousandConsecutiveKeysAreAllInTheirFirstSlots() {
        assertThat(meanProbes(single("dense", Type.INTEGER, i -> i), 1000, 1)).isEqualTo(1);
    }

    private static Pattern single(String name, Type type, LongFunction<Object> value) {
        return new Pattern(name, List.of(type), i -> List.of(value.apply(i)));
    }

    private static double meanProbes(Pattern pattern, int keys, int windows) {
        Vector[] vectors =
                pattern.types.stream().map(type -> new Vector(type, 1)).toArray(Vector[]::new);
        KeyColumns columns = new KeyColumns(vectors, 1);
        KeyIndex index = new KeyIndex(MemoryBudget.unlimited());
        while (index.isCrowdedBy(keys * windows)) {
            index.grow();
        }
        int[] lanes = {0};
        long probes = 0;
        for (int key = 0; key < keys; key++) {
            List<Object> values = pattern.values.apply(key);
            for (int column = 0; column < vectors.length; column++) {
                set(vectors[column], values.get(column));
            }
            for (int window = 0; window < windows; window++) {
                columns.hash(lanes, 1, KeyCodes.salt(window));
                int slot = index.home(columns.hashes[0]);
                for (probes++; index.slots[slot] != 0; probes++) {
                    slot = index.next(slot);
                }
                index.put(slot, columns.hashes[0], 1);
            }
        }
        return (double) probes / (keys * windows);
    }

    private static void set(Vector vector, Object value) {
        vector.reset();
        if (value instanceof String text) {
            vector.setText(0, text.getBytes(StandardCharsets.UTF_8), 0, text.length());
        } else if (value instanceof Double real) {
            vector.setDouble(0, real);
        } else if (vector.type == Type.DECIMAL) {
            vector.setDecimal(0, 0, (Long) value, 2);
        } else {
            vector.setLong(0, (Long) value);
        }
    }
}
