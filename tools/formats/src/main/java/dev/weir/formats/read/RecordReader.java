package dev.weir.formats.read;

import dev.weir.Source.Position;
import dev.weir.formats.internal.bytes.ByteSource;
import dev.weir.formats.internal.bytes.ReadBuffer;
import dev.weir.formats.internal.bytes.Signal;
import dev.weir.formats.internal.bytes.Utf8Bytes;
import dev.weir.formats.internal.csv.PlainRows;
import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.json.JsonRecords;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.LineFramer;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records of one file or pipe. A position counts its bytes once decompressed and out of UTF-16, and its mark is the
 * CRC32C of them all.
 */
final class RecordReader implements AutoCloseable {
    static final int USUAL_BUFFER_BYTES = 256 << 10;

    final String name;

    /** The line, from 1, on which the last record began. */
    long recordLine;

    /**
     * The beginning of the last record if that was too long, in which case the framer does not describe it. It is one
     * byte past the limit itself, so that a replay cannot take it for a whole record.
     */
    byte @Nullable [] overlong;

    private final ReadBuffer in;
    private final InputOptions options;
    private @Nullable Layout layout;
    private Framer framer = new LineFramer(false);
    private long lines;
    private boolean afterReturn;
    private boolean isCopy;
    private final Set<String> noticed = new HashSet<>();
    private boolean isSkipping;

    /** The position at which the last record was cut, if it was too long for the buffer. */
    private @Nullable Position cut;

    RecordReader(String name, ByteSource bytes, InputOptions options) {
        this(name, bytes, options, USUAL_BUFFER_BYTES);
    }

    /** @param bufferBytes the buffer's first size, a power of two; it grows for a longer record */
    RecordReader(String name, ByteSource bytes, InputOptions options, int bufferBytes) {
        this.name = name;
        this.options = options;
        boolean keepsChecksum = options.resumable || options.mode == InputOptions.Mode.FOLLOW;
        ByteSource text = new Utf8Bytes(bytes, bufferBytes);
        in = new ReadBuffer(
                options.records == null
                        ? text
                        : new JsonRecords(
                                text,
                                options.records,
                                options.columns,
                                notice -> options.onWarning.accept(name + ": " + notice)),
                bufferBytes,
                keepsChecksum);
    }

    private RecordReader(RecordReader original) {
        name = original.name;
        options = original.options;
        in = original.in.copyOfRest();
        lines = original.lines;
        afterReturn = original.afterReturn;
        layout = original.layout;
        framer = layout == null ? framer : layout.newFramer();
        isCopy = true;
    }

    /** Null while too little has come, and for an input that is empty. */
    @Nullable
    Layout layout() {
        boolean fresh = true;
        while (layout == null && fresh) {
            fresh = fill();
            if (in.isPipe() || !fresh || in.limit == in.bytes.length) {
                LayoutDetector.Found found = InputPreview.layout(name, options, in, in.isPipe() || fresh);
                if (found != null) {
                    start(found.layout(), found.offset(), found.lines());
                    if (found.captions() > 0) {
                        options.onWarning.accept(name + ": "
                                + (found.captions() == 1
                                        ? "the row under the header has"
                                        : "the " + found.captions() + " rows under the header have")
                                + " neither a time nor a number. Such a row is no record.");
                    }
                }
            }
        }
        return layout;
    }

    /** The bytes that the framer's places refer to. */
    byte[] buffer() {
        return in.bytes;
    }

    /** Describes the record that {@link #next} found. */
    Framer framer() {
        return framer;
    }

    /** Finds the next record, if there is a whole one now. */
    boolean next() {
        if (layout == null && layout() == null) {
            return false;
        }
        if (isSkipping) {
            return skipOverlong();
        }
        while (!nextInBuffer()) {
            if (in.limit - in.at > Limits.RECORD_BYTES && !isCopy) {
                return startSkipping();
            }
            if (!readMore()) {
                return false;
            }
        }
        return true;
    }

    /**
     * Finds the next record if the buffer has it whole. It leaves the buffer as it is, so earlier records stay valid.
     */
    boolean nextInBuffer() {
        overlong = null;
        cut = null;
        do {
            skipLineFeed();
            int next = in.at == in.limit ? Framer.INCOMPLETE : framer.frame(in.bytes, in.at, in.limit, in.isComplete);
            if (next == Framer.INCOMPLETE) {
                return false;
            }
            recordLine = lines + framer.linesBefore + 1;
            passRecord(next);
            if (framer.aside != null && !isCopy && noticed.add(framer.aside)) {
                options.onWarning.accept(
                        name + ", line " + recordLine + " is " + framer.aside + ". Such a line is no record.");
            }
        } while (framer.blank);
        if (framer.end - framer.start > Limits.RECORD_BYTES) {
            keepBeginning(framer.start);
        }
        return true;
    }

    /** Passes over the plain rows that come next in the buffer, and returns how many. The framer does not see them. */
    int nextPlainRows(PlainRows rows, int most, boolean isUtf8) {
        skipLineFeed();
        int count = rows.find(in.bytes, in.at, in.limit, most, isUtf8);
        if (count > 0) {
            moveTo(rows.rowEnd(count - 1) + 1, lines + count);
        }
        return count;
    }

    /**
     * Passes over the next line if the extractor can add that to the block by itself, and returns where it began; or
     * else -1.
     */
    int nextJsonLine(JsonExtractor json, RecordBlock block) {
        skipLineFeed();
        int start = in.at;
        int end = json.addLine(in.bytes, start, in.limit, block);
        if (end >= 0) {
            moveTo(end + 1, lines + 1);
        }
        return end < 0 ? -1 : start;
    }

    /** Goes back to the end of a record that is still in the buffer. {@link #markAt} must not have gone past it. */
    void rewind(long offset, long linesBefore, boolean expectedMore) {
        moveTo((int) (offset - in.start), linesBefore);
        framer.rewind(expectedMore);
    }

    /** The position after the last record, or within it if it was too long for {@link #beginsWith} to check. */
    Position head() {
        return cut != null ? cut : new Position(offset(), lines, markAt(offset()));
    }

    /** Whether there will be no more records, once {@link #next} has found none. */
    boolean hasEnded() {
        return in.isComplete;
    }

    long offset() {
        return in.offset();
    }

    /** The offset of the buffer's first byte. */
    long bufferOffset() {
        return in.start;
    }

    long lines() {
        return lines;
    }

    /** Counts as if so many lines had come before. */
    void addLines(long count) {
        lines += count;
    }

    /** The mark at the end of a record that is still in the buffer. Ask for marks in the order of their records. */
    long markAt(long offset) {
        return in.checksumAt(offset);
    }

    /** Whether the input begins with the bytes up to a position near its start. Takes no record. */
    boolean beginsWith(Position head, Signal signal) {
        while (in.limit < head.offset() && in.limit < ReadBuffer.MOST_BYTES && in.start == 0) {
            if (!fillOrWait(signal, false)) {
                return false;
            }
        }
        return in.checksumOfFirst(head.offset()) == head.mark();
    }

    /** Goes on from a position of an earlier reading. Returns how the input differs from that one, or null. */
    @Nullable
    String skipTo(Position position, Layout known, Signal signal) {
        while (in.start + in.limit < position.offset()) {
            in.at = in.limit;
            if (!fillOrWait(signal, true)) {
                return "it has " + offset() + " bytes, and " + position.offset() + " had been read";
            }
        }
        in.at = (int) (position.offset() - in.start);
        if (markAt(offset()) != position.mark()) {
            return "its first " + position.offset() + " bytes are not those that had been read";
        }
        start(known, in.at, position.line());
        return null;
    }

    /** The header, or the names in the records at hand. Null while there are none. */
    @Nullable
    Columns columns() {
        return InputPreview.columns(this, in);
    }

    /** A reader of the records that follow, as far as they have come. */
    RecordReader buffered() {
        return new RecordReader(this);
    }

    /** Takes in whatever has come, as far as the buffer may grow, so that {@link #buffered} sees it. */
    void readAhead() {
        boolean fresh = true;
        while (fresh) {
            fresh = fill();
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    private void start(Layout found, int offset, long linesBefore) {
        layout = found;
        framer = found.newFramer();
        moveTo(offset, linesBefore);
    }

    private void moveTo(int offset, long linesBefore) {
        in.at = offset;
        lines = linesBefore;
        afterReturn = offset > 0 && in.bytes[offset - 1] == '\r';
    }

    private void skipLineFeed() {
        if (afterReturn && in.at < in.limit) {
            afterReturn = false;
            in.at += in.bytes[in.at] == '\n' ? 1 : 0;
        }
    }

    private void passRecord(int next) {
        lines += framer.lines;
        in.at = next;
        afterReturn = framer.end < next && in.bytes[next - 1] == '\r';
    }

    private void keepBeginning(int from) {
        overlong = Arrays.copyOfRange(in.bytes, from, from + Limits.RECORD_BYTES + 1);
    }

    private boolean startSkipping() {
        recordLine = lines + 1;
        keepBeginning(in.at);
        in.at += Limits.RECORD_BYTES;
        cut = new Position(offset(), lines, markAt(offset()));
        in.at = in.limit;
        isSkipping = true;
        return skipOverlong();
    }

    /** Passes over the rest of a record that is too long. Returns whether its end has come. */
    private boolean skipOverlong() {
        while (true) {
            int next = framer.skipRest(in.bytes, in.at, in.limit, in.isComplete);
            if (next != Framer.INCOMPLETE) {
                passRecord(next);
                isSkipping = false;
                return true;
            }
            in.at = in.limit;
            in.discardTaken();
            if (!fill() && !in.isComplete) {
                return false;
            }
        }
    }

    /** Whether framing is worth another try. */
    private boolean readMore() {
        if (isCopy) {
            return false;
        }
        if (in.isComplete && framer.expectsMore()) {
            throw new InputException(name + " is cut off after line " + lines + ": its JSON array is never closed.");
        }
        if (in.isComplete) {
            return false;
        }
        in.discardTaken();
        return fill() || in.isComplete;
    }

    private boolean fillOrWait(Signal signal, boolean discarding) {
        while (!signal.isStopped()) {
            if (discarding) {
                in.discardTaken();
            }
            if (fill()) {
                return true;
            }
            if (in.isComplete || !in.isPipe()) {
                return false;
            }
            signal.await();
        }
        return false;
    }

    /** Returns whether any bytes came. */
    boolean fill() {
        try {
            return in.fill();
        } catch (IOException e) {
            throw InputException.reading(lines == 0 ? name : name + " after line " + lines, e);
        }
    }
}
