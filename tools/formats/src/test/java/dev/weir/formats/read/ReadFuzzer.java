package dev.weir.formats.read;

import dev.weir.Schema;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.Facts;
import java.util.List;

/**
 * A Jazzer target. Any bytes give events or an {@link InputException}, and where the layout is given, how they are cut
 * into reads changes nothing.
 */
public final class ReadFuzzer {
    private static final Binding BINDING = everyKind();

    private ReadFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        read(data, InputOptions.builder().mentioned(List.of("t", "k", "v")).build(), 64);
        for (InputFormat format : InputFormat.values()) {
            InputOptions options = InputOptions.builder()
                    .format(format)
                    .onWarning(warning -> {})
                    .delimiter(",")
                    .columns(List.of("t", "k", "v"))
                    .build();
            List<String> whole = read(data, options, Integer.MAX_VALUE);
            List<String> trickled = read(data, options, 9);
            if (whole != null && trickled != null && !whole.equals(trickled)) {
                throw new AssertionError(format + " gives " + whole + " at once, but " + trickled + " slowly");
            }
        }
        // Here any exception but a refusal is the fault.
        read(data, InputOptions.builder().records("k").onWarning(warning -> {}).build(), 9);
        read(
                data,
                InputOptions.builder()
                        .mentioned(List.of("t"))
                        .onWarning(warning -> {})
                        .build(),
                Integer.MAX_VALUE);
    }

    /** Null if the input is refused. */
    private static List<String> read(byte[] data, InputOptions options, int mostBytes) {
        RecordedEvent recorded = new RecordedEvent();
        Decoder decoder = null;
        try (RecordReader reader = new RecordReader("in", new Trickle(data, 1, mostBytes), options)) {
            for (boolean found = reader.next(); found || !reader.hasEnded(); found = reader.next()) {
                if (found) {
                    decoder = decoder == null
                            ? new Decoder(reader.layout(), "in", options, BINDING, new Facts(), 1)
                            : decoder;
                    recorded.calls.add("line " + reader.recordLine);
                    try {
                        decoder.clear(reader.buffer());
                        decoder.add(reader);
                        decoder.convertFirst();
                        decoder.writeTo(0, recorded.event);
                    } catch (Ambiguity ambiguity) {
                        recorded.calls.add("ambiguous " + decoder.stoppedAt().name);
                    }
                }
            }
            return recorded.calls;
        } catch (InputException refused) {
            return null;
        }
    }

    private static Binding everyKind() {
        Schema.Builder fields = Schema.builder();
        return Binding.builder()
                .time("t")
                .field(fields.text("k"), "k")
                .field(fields.decimal("decimal"), "v")
                .field(fields.integer("integer"), "v")
                .field(fields.real("real"), "v")
                .field(fields.bool("bool"), "v")
                .field(fields.timestamp("timestamp"), "k")
                .jsonNumber(fields.decimal("number"), "v")
                .build();
    }
}
