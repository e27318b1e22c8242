package dev.weir.internal.operator.over;

import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Vector;
import java.util.Arrays;

/** A function whose state is a few plain words. */
abstract class InlineFunction implements PartitionFunction {
    final Slab keys;
    final int state;
    final Vector result;

    private final int words;

    InlineFunction(KeyTable keys, int words, Vector result) {
        this.keys = keys.records;
        this.words = words;
        this.result = result;
        state = this.keys.addWords(words);
    }

    @Override
    public final void clear(int key) {
        Arrays.fill(keys.words, key + state, key + state + words, 0);
    }

    @Override
    public final void write(int key, StateWriter out) {
        for (int word = 0; word < words; word++) {
            out.writeLong(keys.words[key + state + word]);
        }
    }

    @Override
    public final void read(int key, StateReader in) {
        for (int word = 0; word < words; word++) {
            keys.words[key + state + word] = in.readLong();
        }
    }
}
