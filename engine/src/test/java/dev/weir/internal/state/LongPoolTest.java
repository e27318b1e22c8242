package dev.weir.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LongPoolTest {
    @Test
    void blocksStartAsZerosNeverOverlapAndAreReused() {
        MemoryBudget budget = MemoryBudget.unlimited();
        LongPool pool = new LongPool(budget);
        int[] addresses = new int[200];
        long firstRoundBytes = 0;
        for (int round = 0; round < 4; round++) {
            for (int length = 1; length < addresses.length; length++) {
                addresses[length] = pool.allocate(length);
                assertThat(addresses[length]).isPositive();
                assertThat(block(pool, addresses[length], length)).containsOnly(0);
                Arrays.fill(pool.words(), addresses[length], addresses[length] + length, length);
            }
            for (int length = 1; length < addresses.length; length++) {
                assertThat(block(pool, addresses[length], length)).containsOnly(length);
                pool.free(addresses[length], length);
            }
            firstRoundBytes = round == 0 ? budget.bytes() : firstRoundBytes;
        }
        assertThat(budget.bytes()).isEqualTo(firstRoundBytes).isEqualTo(8L * pool.words().length);
    }

    @Test
    void aBlockTooLongForAnArrayIsOverTheBudget() {
        assertThatThrownBy(() -> new LongPool(MemoryBudget.unlimited()).allocate(1L << 33))
                .isInstanceOf(MemoryBudget.Exceeded.class);
    }

    private static long[] block(LongPool pool, int address, int length) {
        return Arrays.copyOfRange(pool.words(), address, address + length);
    }
}
