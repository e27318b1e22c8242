package dev.weir.formats.read;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.formats.internal.csv.CsvExtractor;
import dev.weir.formats.internal.csv.PlainRows;
import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.PackedTexts;
import dev.weir.formats.internal.value.Ambiguity;
import dev.weir.formats.internal.value.Facts;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's records a block at a time, and hands them to a source in as many parts as its caller likes. A block is
 * what the reader's buffer holds already, so a slow pipe is never waited for. The reader must be left alone until the
 * block is used up.
 */
final class BlockReader {
    final Decoder decoder;

    private final Facts facts;
    private final InputOptions options;
    private final RecordBlock block;
    private final Disorder disorder;
    private final @Nullable PlainRows plainRows;
    private final @Nullable JsonExtractor jsonLines;
    private final PackedTexts raw;
    private final long[] firstLines;

    // These say where the reader stood after each record.
    private final long[] offsets;
    private final long[] lines;
    private final long[] marks;
    private final boolean[] expectsMore;

    /** How many of the block's records have been handed on. */
    private int taken;

    private long greatestTime = Long.MIN_VALUE;

    BlockReader(Decoder decoder, Facts facts, InputOptions options, Disorder disorder) {
        this.disorder = disorder;
        this.decoder = decoder;
        this.facts = facts;
        this.options = options;
        block = decoder.block;
        plainRows = decoder.newPlainRows();
        jsonLines = decoder.jsonLines();
        raw = new PackedTexts(block.capacity);
        firstLines = new long[block.capacity];
        offsets = new long[block.capacity];
        lines = new long[block.capacity];
        marks = new long[block.capacity];
        expectsMore = new boolean[block.capacity];
    }

    /** Starts a block with the record that the reader has just found. That may change the facts. */
    void readFirst(RecordReader reader, Series series) {
        taken = 0;
        while (true) {
            try {
                decoder.clear(reader.buffer());
                add(reader);
                decoder.convertFirst();
                return;
            } catch (Ambiguity ambiguity) {
                AmbiguityResolver.settle(ambiguity, decoder, series::show, reader.name + ", line " + reader.recordLine);
            }
        }
    }

    /** Adds the following records that are already in the buffer, up to the first that would change the facts. */
    void readRest(RecordReader reader) {
        facts.isFrozen = true;
        boolean isComplete = addBuffered(reader);
        int added = block.count;
        decoder.convertRest();
        facts.isFrozen = false;
        if (!isComplete || block.count < added) {
            int last = block.count - 1;
            reader.rewind(offsets[last], lines[last], expectsMore[last]);
        }
    }

    /** Returns false if the reader has found a record that is not in the block. */
    private boolean addBuffered(RecordReader reader) {
        try {
            while (block.count < block.capacity) {
                if (!addPlainRows(reader) && !addJsonLine(reader)) {
                    if (!reader.nextInBuffer()) {
                        break;
                    }
                    add(reader);
                }
            }
            return true;
        } catch (Facts.Frozen needsToBeFirst) {
            return false;
        }
    }

    /** Returns whether there were any. */
    private boolean addPlainRows(RecordReader reader) {
        PlainRows rows = plainRows;
        if (rows == null) {
            return false;
        }
        int first = block.count;
        long bufferOffset = reader.bufferOffset();
        long linesBefore = reader.lines();
        int count = reader.nextPlainRows(rows, block.capacity - first, facts.utf8);
        if (count == 0) {
            return false;
        }
        ((CsvExtractor) decoder.values).extract(reader.buffer(), rows, count, block);
        for (int row = 0; row < count; row++) {
            firstLines[first + row] = linesBefore + row + 1;
            lines[first + row] = linesBefore + row + 1;
            offsets[first + row] = bufferOffset + rows.rowEnd(row) + 1;
        }
        for (int row = 0; options.keepsRaw && row < count; row++) {
            raw.set(first + row, reader.buffer(), rows.rowStart(row), rows.rowEnd(row));
        }
        return true;
    }

    private boolean addJsonLine(RecordReader reader) {
        int lane = block.count;
        int start = jsonLines == null ? -1 : reader.nextJsonLine(jsonLines, block);
        if (start >= 0) {
            firstLines[lane] = reader.lines();
            lines[lane] = reader.lines();
            offsets[lane] = reader.offset();
            if (options.keepsRaw) {
                raw.set(lane, reader.buffer(), start, (int) (reader.offset() - reader.bufferOffset()) - 1);
            }
        }
        return start >= 0;
    }

    private void add(RecordReader reader) {
        int lane = block.count;
        decoder.add(reader);
        firstLines[lane] = reader.recordLine;
        offsets[lane] = reader.offset();
        lines[lane] = reader.lines();
        expectsMore[lane] = reader.framer().expectsMore();
        if (options.keepsRaw) {
            keepRaw(lane, reader);
        }
    }

    private void keepRaw(int lane, RecordReader reader) {
        byte[] substitute = reader.overlong != null ? reader.overlong : decoder.transcoded;
        if (substitute == null) {
            raw.set(lane, reader.buffer(), reader.framer().start, reader.framer().end);
        } else {
            raw.set(lane, substitute, 0, substitute.length);
        }
    }

    boolean hasRecords() {
        return taken < block.count;
    }

    /** The rank of the next record, which follows this offset. */
    long rank(MergeOrder order, long offsetBefore) {
        return order.rank(decoder.time(taken), offsetBefore, offsets[taken]);
    }

    /** How many records, and at least one, come before the first that ranks past the limit. */
    int countUpTo(int most, MergeOrder order, long limit) {
        int end = Math.min(block.count, taken + most);
        int lane = taken + 1;
        while (lane < end && order.rank(decoder.time(lane), offsets[lane - 1], offsets[lane]) <= limit) {
            lane++;
        }
        return lane - taken;
    }

    /** The greatest time among the records that were handed on, or the least long. */
    long greatestTime() {
        return greatestTime;
    }

    /** The position after the last record that was handed on from this block. */
    long offset() {
        return offsets[taken - 1];
    }

    long lines() {
        return lines[taken - 1];
    }

    long mark() {
        return marks[taken - 1];
    }

    /**
     * Hands on at most so many records, ending with the first whose time passes the bound, and returns how many.
     *
     * @param batch an empty batch to use, or null to write each event by itself
     */
    int handOn(RecordReader reader, Source source, @Nullable EventBatch batch, int most, long bound) {
        int from = taken;
        int to = findEnd(Math.min(block.count, from + most), bound);
        for (int lane = options.resumable ? from : to - 1; lane < to; lane++) {
            marks[lane] = reader.markAt(offsets[lane]);
        }
        while (taken < to) {
            // Columns cannot say that a value is bad, and they gain nothing for one event.
            int soundEnd = batch == null ? taken : block.findFlaw(taken, to);
            if (batch != null && soundEnd - taken > 1) {
                writeTo(batch.columns(taken, soundEnd));
                source.append(batch);
                batch.clear();
                taken = soundEnd;
            } else {
                writeTo(taken++, source.event());
            }
        }
        return to - from;
    }

    private int findEnd(int limit, long bound) {
        long greatest = greatestTime;
        int lane = taken;
        do {
            disorder.note(decoder.time(lane), firstLines[lane]);
            greatest = Math.max(greatest, decoder.time(lane++));
        } while (lane < limit && greatest <= bound);
        greatestTime = greatest;
        return lane;
    }

    private void writeTo(EventBatch.Columns events) {
        decoder.writeTo(events);
        events.raw(raw.bytes, raw.offsets, firstLines);
        if (options.resumable) {
            events.positions(offsets, lines, marks);
        }
        events.add();
    }

    private void writeTo(int lane, Event event) {
        decoder.writeTo(lane, event);
        event.raw(raw.bytes, raw.offsets[lane], raw.length(lane), firstLines[lane]);
        if (options.resumable) {
            event.position(offsets[lane], lines[lane], marks[lane]);
        }
        event.add();
    }
}
