package dev.weir.formats.read;

import dev.weir.Source.Position;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The records of one file or pipe. A position counts its bytes once decompressed and out of UTF-16, and its mark is the
 * CRC32C of them all.
 */
final class RecordReader implements AutoCloseable {
    static final int USUAL_BUFFER_BYTES = 256 << 10;

    private static final int LAST_BUFFER_BYTES = 4 << 20;
    private static final int RECORDS_FOR_NAMES = 1000;

    final String name;
    byte[] buffer;

    /** The line, from 1, on which the last record began. */
    long recordLine;

    /**
     * The beginning of the last record if that was too long, in which case the framer does not describe it. It is one
     * byte past the limit itself, so that a replay cannot take it for a whole record.
     */
    byte @Nullable [] overlong;

    private final Bytes bytes;
    private final InputOptions options;
    private final @Nullable CRC32C checksum;
    private @Nullable Layout layout;
    private Framer framer = new LineFramer(false);
    private long bufferOffset;
    private int at;
    private int limit;
    private int checksummed;
    private long lines;
    private boolean afterReturn;
    private boolean complete;
    private boolean isCopy;
    private boolean isSkipping;

    /** Where the last record ceased to be kept, if it was too long for the buffer. */
    private @Nullable Position cut;

    RecordReader(String name, Bytes bytes, InputOptions options) {
        this(name, bytes, options, USUAL_BUFFER_BYTES);
    }

    /** @param bufferBytes the buffer's first size, a power of two; it grows for a longer record */
    RecordReader(String name, Bytes bytes, InputOptions options, int bufferBytes) {
        this.name = name;
        this.bytes = new Utf8Bytes(bytes, bufferBytes);
        this.options = options;
        buffer = new byte[bufferBytes];
        checksum = options.resumable || options.mode == InputOptions.Mode.FOLLOW ? new CRC32C() : null;
    }

    private RecordReader(RecordReader original) {
        name = original.name;
        options = original.options;
        bytes = (into, offset, length) -> 0;
        checksum = null;
        buffer = Arrays.copyOfRange(original.buffer, original.at, original.limit);
        limit = original.limit - original.at;
        lines = original.lines;
        afterReturn = original.afterReturn;
        complete = original.complete;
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
            if (bytes.isPipe() || !fresh || limit == buffer.length) {
                detect(bytes.isPipe() || fresh);
            }
        }
        return layout;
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
        overlong = null;
        cut = null;
        while (true) {
            if (afterReturn && at < limit) {
                afterReturn = false;
                at += buffer[at] == '\n' ? 1 : 0;
            }
            int next = at == limit ? Framer.INCOMPLETE : framer.frame(buffer, at, limit, complete);
            if (next == Framer.INCOMPLETE) {
                if (limit - at > Limits.RECORD_BYTES && !isCopy) {
                    return startSkipping();
                }
                if (!readMore()) {
                    return false;
                }
                continue;
            }
            recordLine = lines + framer.linesBefore + 1;
            passRecord(next);
            if (!framer.blank) {
                if (framer.end - framer.start > Limits.RECORD_BYTES) {
                    keepBeginning(framer.start);
                }
                return true;
            }
        }
    }

    /** The position after the last record, or within it if it was too long for {@link #beginsWith} to check. */
    Position head() {
        return cut != null ? cut : new Position(offset(), lines, mark());
    }

    /** Whether there will be no more records, once {@link #next} has found none. */
    boolean hasEnded() {
        return complete;
    }

    long offset() {
        return bufferOffset + at;
    }

    long lines() {
        return lines;
    }

    /** Counts as if so many lines had come before. */
    void addLines(long count) {
        lines += count;
    }

    long mark() {
        if (checksum == null) {
            return 0;
        }
        checksum.update(buffer, checksummed, at - checksummed);
        checksummed = at;
        return checksum.getValue();
    }

    /** Whether the input begins with the bytes up to a position near its start. Takes no record. */
    boolean beginsWith(Position head, Signal signal) {
        while (limit < head.offset() && limit < LAST_BUFFER_BYTES && bufferOffset == 0) {
            if (!fillOrWait(signal, false)) {
                return false;
            }
        }
        CRC32C actual = new CRC32C();
        actual.update(buffer, 0, (int) Math.min(limit, head.offset()));
        return actual.getValue() == head.mark();
    }

    /** Goes on from a position of an earlier reading. Returns how the input differs from that one, or null. */
    @Nullable
    String skipTo(Position position, Layout known, Signal signal) {
        while (bufferOffset + limit < position.offset()) {
            at = limit;
            if (!fillOrWait(signal, true)) {
                return "it has " + offset() + " bytes, and " + position.offset() + " had been read";
            }
        }
        at = (int) (position.offset() - bufferOffset);
        if (mark() != position.mark()) {
            return "its first " + position.offset() + " bytes are not those that had been read";
        }
        start(known, at, position.line());
        return null;
    }

    /** The header, or the names in the records at hand. Null while there are none. */
    @Nullable
    Columns columns() {
        Layout known = layout();
        if (known == null || known.format() == InputFormat.CSV) {
            return known == null ? null : known.columns(name);
        }
        Set<String> names = new LinkedHashSet<>();
        int records = 0;
        do {
            RecordReader ahead = buffered();
            while (records < RECORDS_FOR_NAMES && names.size() <= Limits.COLUMNS && ahead.next()) {
                if (ahead.overlong != null) {
                    continue;
                }
                records++;
                String text = Text.decode(ahead.buffer, ahead.framer.start, ahead.framer.end);
                byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
                names.addAll(known.namesIn(utf8, 0, utf8.length));
            }
        } while (records == 0 && fill());
        return records == 0 && !complete && limit < LAST_BUFFER_BYTES
                ? null
                : new Columns(name, known.format(), List.copyOf(names));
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
            bytes.close();
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    private void detect(boolean mayWait) {
        boolean full = limit == LAST_BUFFER_BYTES;
        LayoutDetector.Found found =
                new LayoutDetector(name, options, buffer, limit, complete).detect(mayWait && !full);
        if (found == null && full) {
            // A first record that fills the buffer still shows its format, but a header has to be whole.
            found = new LayoutDetector(name, options, buffer, limit, true).detect(false);
        }
        if (full && (found == null || found.offset() == limit)) {
            throw new InputException(name + ", line 1: " + Limits.TOO_LONG
                    + ". Check that the file has line ends, and give its --input-format.");
        } else if (found != null) {
            start(found.layout(), found.offset(), found.lines());
        } else if (complete
                && !Text.decode(buffer, 0, limit)
                        .replaceAll("sep=.|[\\s,;|\\uFEFF]|\"\"", "")
                        .isBlank()) {
            throw new InputException(name + " has no header that can be read. Check its quotes, or give --columns.");
        }
    }

    private void start(Layout found, int offset, long linesBefore) {
        layout = found;
        framer = found.newFramer();
        at = offset;
        lines = linesBefore;
        afterReturn = offset > 0 && buffer[offset - 1] == '\r';
    }

    private void passRecord(int next) {
        lines += framer.lines;
        at = next;
        afterReturn = framer.end < next && buffer[next - 1] == '\r';
    }

    private void keepBeginning(int from) {
        overlong = Arrays.copyOfRange(buffer, from, from + Limits.RECORD_BYTES + 1);
    }

    private boolean startSkipping() {
        recordLine = lines + 1;
        keepBeginning(at);
        at += Limits.RECORD_BYTES;
        cut = new Position(offset(), lines, mark());
        at = limit;
        isSkipping = true;
        return skipOverlong();
    }

    /** Passes over the rest of a record that is too long. Returns whether its end has come. */
    private boolean skipOverlong() {
        while (true) {
            int next = framer.skipRest(buffer, at, limit, complete);
            if (next != Framer.INCOMPLETE) {
                passRecord(next);
                isSkipping = false;
                return true;
            }
            at = limit;
            discardTaken();
            if (!fill() && !complete) {
                return false;
            }
        }
    }

    /** Whether framing is worth another try. */
    private boolean readMore() {
        if (isCopy) {
            return false;
        }
        if (complete && framer.expectsMore()) {
            throw new InputException(name + " is cut off after line " + lines + ": its JSON array is never closed.");
        }
        if (complete) {
            return false;
        }
        discardTaken();
        return fill() || complete;
    }

    private boolean fillOrWait(Signal signal, boolean discarding) {
        while (!signal.isStopped()) {
            if (discarding) {
                discardTaken();
            }
            if (fill()) {
                return true;
            }
            if (complete || !bytes.isPipe()) {
                return false;
            }
            signal.await();
        }
        return false;
    }

    private void discardTaken() {
        if (at > 0) {
            mark();
            System.arraycopy(buffer, at, buffer, 0, limit - at);
            bufferOffset += at;
            limit -= at;
            at = 0;
            checksummed = 0;
        }
    }

    /** Whether any bytes came. What the buffer holds keeps its place. */
    private boolean fill() {
        if (complete || limit == LAST_BUFFER_BYTES) {
            return false;
        }
        if (limit == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * limit);
        }
        try {
            int count = bytes.read(buffer, limit, buffer.length - limit);
            complete = count == Bytes.END;
            limit += Math.max(count, 0);
            return count > 0;
        } catch (IOException e) {
            throw InputException.reading(lines == 0 ? name : name + " after line " + lines, e);
        }
    }
}
