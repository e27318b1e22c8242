package dev.weir.formats.read;

import dev.weir.formats.internal.record.Extractor;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The text that a computation gave for the last record. */
final class ComputedColumn {
    byte[] text = new byte[64];
    int length;
    private final Computation computation;

    ComputedColumn(Computation computation) {
        this.computation = computation;
    }

    List<String> columns() {
        return computation.columns();
    }

    /** {@code places} holds the index in {@code values} of each of the computation's columns. */
    void compute(Extractor values, int[] places) {
        synchronized (computation) {
            for (int column = 0; column < places.length; column++) {
                int place = places[column];
                if (values.types[place] >= Extractor.STRING) {
                    computation.set(
                            column, values.bytes, values.starts[place], values.ends[place] - values.starts[place]);
                }
            }
            take(computation.compute());
        }
    }

    private void take(CharSequence result) {
        length = result.length();
        text = length > text.length ? new byte[2 * length] : text;
        for (int at = 0; at < result.length(); at++) {
            text[at] = (byte) result.charAt(at);
            if (result.charAt(at) > Byte.MAX_VALUE) {
                text = result.toString().getBytes(StandardCharsets.UTF_8);
                length = text.length;
                return;
            }
        }
    }
}
