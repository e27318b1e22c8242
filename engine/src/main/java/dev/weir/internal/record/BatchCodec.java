package dev.weir.internal.record;

import static dev.weir.internal.record.BatchFormat.POSITION_PARTS;

import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordCheck.Flaw;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import dev.weir.internal.value.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A batch of any size as bytes, in parts that are each the body of a record.
 *
 * <pre>
 * | format: 1 | hash of the fields: varint | events: varint | part... | positions: varint | position... |
 * position:  | event | offset | line | mark |, all varints
 * </pre>
 *
 * A record keeps only its last position. Here each event keeps its own, since a source will cut the batch elsewhere.
 */
public final class BatchCodec {
    private static final int FORMAT = 2;

    private final long fieldsHash;
    private final int partCapacity;
    private final BatchBuilder part;
    private final RecordCheck check;
    private final RecordView record;
    private final ByteInput in = new ByteInput();
    private final ByteOutput out = new ByteOutput();
    private ByteBuffer encoded = ByteBuffer.wrap(out.bytes);

    public BatchCodec(List<Node.Field> columns) {
        List<Type> types = columns.stream().map(Node.Field::type).toList();
        partCapacity = BatchFormat.capacity(types.size());
        part = new BatchBuilder(types);
        check = new RecordCheck(columns);
        record = new RecordView(types);
        CRC32C hash = new CRC32C();
        for (Node.Field column : columns) {
            record.want(column.index());
            hash.update((column.name() + '\0' + column.type().label() + '\0').getBytes(StandardCharsets.UTF_8));
        }
        fieldsHash = (int) hash.getValue();
    }

    @SuppressWarnings("ByteBufferBackingArray")
    public ByteBuffer encode(BatchBuilder batch) {
        out.length = 0;
        out.putByte(FORMAT);
        out.putVarint(fieldsHash);
        out.putVarint(batch.count);
        if (batch.count > partCapacity) {
            encodeInParts(batch);
        } else if (batch.count > 0) {
            batch.encode(batch.count, BatchBuilder.NO_POSITION, out);
        }
        encodePositions(batch.origins, batch.origins.anyPosition ? batch.count : 0);
        if (encoded.array() != out.bytes) {
            encoded = ByteBuffer.wrap(out.bytes);
        }
        return encoded.clear().limit(out.length);
    }

    private void encodeInParts(BatchBuilder batch) {
        for (int next = 0; next < batch.count; ) {
            part.clear();
            while (next < batch.count && (!part.isFull() || part.grow())) {
                next = part.addFrom(batch, next);
            }
            part.encode(part.count, BatchBuilder.NO_POSITION, out);
        }
    }

    private void encodePositions(Origins origins, int events) {
        int positions = 0;
        for (int lane = 0; lane < events; lane++) {
            positions += origins.hasPosition(lane) ? 1 : 0;
        }
        out.putVarint(positions);
        for (int lane = 0; lane < events; lane++) {
            if (origins.hasPosition(lane)) {
                out.putVarint(lane);
                for (int i = 0; i < POSITION_PARTS; i++) {
                    out.putVarint(origins.position(lane, i));
                }
            }
        }
    }

    /** Fills an empty batch, which after a flaw holds only some of the events. */
    public void decode(byte[] bytes, int start, int end, BatchBuilder into) throws Flaw {
        in.open(bytes, start);
        if (start == end || in.getByte() != FORMAT) {
            throw new Flaw("it does not begin as a batch of format " + FORMAT + " does");
        }
        if (number(end) != fieldsHash) {
            throw new Flaw("it was written with other fields");
        }
        int events = RecordCheck.within(number(end), 0, Integer.MAX_VALUE, "its number of events");
        while (into.count < events) {
            decodePart(end, events, into);
        }
        for (int left = RecordCheck.within(number(end), 0, events, "its number of positions"); left > 0; left--) {
            int lane = RecordCheck.within(number(end), 0, events - 1, "the event of a position");
            into.origins.setPosition(lane, number(end), number(end), number(end));
        }
        if (in.at < end) {
            throw new Flaw("its content ends at byte " + (in.at - start) + " of " + (end - start));
        }
    }

    private void decodePart(int end, int events, BatchBuilder into) throws Flaw {
        int start = in.at;
        in.at = check.checkBody(in.bytes, start, end);
        record.readBody(in.bytes, start);
        if (record.count > events - into.count) {
            throw new Flaw("it has more events than it says");
        }
        if (!into.reserve(record.count)) {
            throw new Flaw("it holds more than a batch can");
        }
        into.write(record);
        boolean oversized = into.hasOversizedEvent(record.count);
        into.add(record.count);
        if (oversized) {
            throw new Flaw("one of its events has more than " + (BatchFormat.MAX_EVENT_BYTES >> 20) + " MB of text");
        }
    }

    private long number(int end) throws Flaw {
        for (int at = in.at; at < end; at++) {
            if (in.bytes[at] >= 0) {
                return in.getVarint();
            }
        }
        throw RecordCheck.cutShort();
    }
}
