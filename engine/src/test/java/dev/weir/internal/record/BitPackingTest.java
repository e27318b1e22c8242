package dev.weir.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BitPackingTest {
    @Test
    void keepsEveryValueAtEveryWidthAndUnit() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            long first = random.nextLong() >> random.nextInt(64);
            long unit = (long) Math.pow(random.nextBoolean() ? 10 : 2, random.nextInt(11));
            int shift = random.nextInt(64);
            long[] values = random.longs(1 + random.nextInt(40))
                    .map(bits -> first + (bits >> shift) * unit)
                    .toArray();
            if (random.nextInt(3) == 0) {
                values[random.nextInt(values.length)] += 1L << random.nextInt(12);
            }
            roundTrip(values);
        }
    }

    @Test
    void nearbyMillisecondsTakeAByteEach() {
        long[] times = LongStream.range(0, 1000)
                .map(i -> 1_704_205_800_000_000_000L + i % 101 * 1_000_000)
                .toArray();

        assertThat(roundTrip(times)).isLessThan(1020);
    }

    private static int roundTrip(long[] values) {
        ByteOutput record = RecordKind.EVENTS.begin(new ByteOutput(), 0);
        int start = record.length;
        new BitPacking(values.length).write(values, values.length, record);

        long[] read = new long[values.length];
        ByteInput in = new ByteInput().open(record.bytes, start);
        new BitPacking(read.length).read(in, read, read.length);
        assertThat(read).isEqualTo(values);
        assertThat(in.at).isEqualTo(record.length);
        BitPacking.skip(in.open(record.bytes, start), read.length);
        assertThat(in.at).isEqualTo(record.length);
        return record.length - start;
    }
}
