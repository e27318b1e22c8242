package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.ByteInput;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Checks each record against the schema of the stream that it names. */
public final class StreamChecks {
    private static final int SOURCE_AT = 1 + Long.BYTES;

    private final Map<Integer, RecordCheck> byStream = new HashMap<>();

    /** The columns of each stream, by its id. */
    public StreamChecks(Map<Integer, List<Node.Field>> streams) {
        streams.forEach((id, columns) -> byStream.put(id, new RecordCheck(columns)));
    }

    /** The id of the stream that a record names. For one that names none, or is too short to, it is that of the first. */
    public static int streamOf(byte[] payload, int length) {
        // The padding ends a number that is cut short.
        byte[] header = Arrays.copyOf(Arrays.copyOf(payload, Math.min(length, SOURCE_AT + 5)), SOURCE_AT + 6);
        return Math.max(
                0, SourceId.stream((int) new ByteInput().open(header, SOURCE_AT).getVarint()));
    }

    /** Returns the kind of a sound record. {@code sources} says how many a stream has. */
    public RecordKind check(byte[] payload, int length, IntUnaryOperator sources) throws RecordCheck.Flaw {
        int stream = streamOf(payload, length);
        RecordCheck check = byStream.get(stream);
        if (check == null) {
            throw new RecordCheck.Flaw("it names stream " + stream + ", which does not exist");
        }
        return check.check(payload, length, sources.applyAsInt(stream));
    }
}
