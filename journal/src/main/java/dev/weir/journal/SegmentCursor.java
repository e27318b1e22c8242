package dev.weir.journal;

import static dev.weir.journal.Documents.PREFIX_BYTES;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Walks the records of one segment after another. It stands in for Chronicle's tailer, which trusts every length that
 * it reads, takes damage for the end of the queue, and passes over a missing file.
 */
final class SegmentCursor implements AutoCloseable {
    /** Expects whatever sequence the next record has. */
    static final long ANY_SEQUENCE = -1;

    /** What a step found. */
    enum Step {
        RECORD(""),
        END("the file ends before it"),
        NO_FILE("the file is missing"),
        EMPTY_FILE("the file is empty"),
        CUT("the file is cut short"),
        BLANK("nothing is written there"),
        BAD_LENGTH("its length is impossible"),
        BAD_CHECKSUM("its checksum is wrong"),
        BAD_SEQUENCE("another record is in its place"),
        BAD_PAYLOAD("");

        private final String reason;

        Step(String reason) {
            this.reason = reason;
        }
    }

    private final Disk disk;
    private final Layout layout;
    private final PayloadCheck check;
    private final Frame frame = new Frame();
    private @Nullable String flaw;
    private @Nullable ByteBuffer view;
    private int segment;
    private int position;
    private long expected;
    private long lastWhole;
    private int endOfWhole;

    SegmentCursor(Disk disk, Layout layout) {
        this(disk, layout, (sequence, payload, length) -> null);
    }

    SegmentCursor(Disk disk, Layout layout, PayloadCheck check) {
        this.check = check;
        this.disk = disk;
        this.layout = layout;
    }

    /** Moves to the start of a segment, whose first record must be {@code sequence}. */
    void enter(int number, long sequence) {
        close();
        segment = number;
        position = 0;
        endOfWhole = 0;
        expected = sequence;
    }

    /** Moves to a place in a segment at which this record is known to be. It keeps the mapping if it can. */
    void enter(int number, int at, long sequence) {
        if (number != segment) {
            close();
        }
        segment = number;
        position = at;
        expected = sequence;
    }

    /** After {@link Step#BAD_CHECKSUM} or {@link Step#BAD_SEQUENCE}, trusts the record's length to find the next. */
    void stepOverDamage() {
        position = Documents.align(position
                + PREFIX_BYTES
                + Documents.length(Objects.requireNonNull(view).getInt(position)));
        expected = ANY_SEQUENCE;
    }

    /** Loads and checks the next record. After anything but {@link Step#RECORD} the cursor stays at the cause. */
    Step step() throws IOException {
        ByteBuffer bytes = view;
        Step step = bytes == null ? Step.CUT : stepIn(bytes);
        return step == Step.CUT ? mapAndStep() : step;
    }

    /** Steps over every sound record, and returns what stopped it. */
    Step stepToEnd() throws IOException {
        Step step;
        do {
            step = step();
        } while (step == Step.RECORD);
        return step;
    }

    private Step mapAndStep() throws IOException {
        close();
        ByteBuffer bytes;
        try {
            bytes = disk.map(file());
        } catch (NoSuchFileException e) {
            return Step.NO_FILE;
        }
        view = bytes;
        return bytes.limit() == 0 ? Step.EMPTY_FILE : stepIn(bytes);
    }

    private Step stepIn(ByteBuffer bytes) {
        while (true) {
            int room = bytes.limit() - position - PREFIX_BYTES;
            if (room < 0) {
                return Step.CUT;
            }
            int prefix = bytes.getInt(position);
            if (prefix == Documents.END_MARK) {
                return Step.END;
            }
            if (prefix == 0) {
                return Step.BLANK;
            }
            int length = Documents.length(prefix);
            boolean metadata = Documents.isMetadata(prefix);
            if (prefix < 0 || length > Frame.MAX_BYTES || (!metadata && length < Frame.TRAILER_BYTES)) {
                return Step.BAD_LENGTH;
            }
            if (length > room) {
                return Step.CUT;
            }
            if (!metadata) {
                return load(bytes, length);
            }
            position = Documents.align(position + PREFIX_BYTES + length);
        }
    }

    private Step load(ByteBuffer bytes, int length) {
        frame.load(bytes, position + PREFIX_BYTES, length);
        if (!frame.isSound()) {
            return Step.BAD_CHECKSUM;
        }
        if (frame.format() > Layout.FORMAT) {
            throw Layout.newerFormat(file(), frame.format());
        }
        if (frame.sequence() != expected && expected != ANY_SEQUENCE) {
            return Step.BAD_SEQUENCE;
        }
        flaw = check.flaw(frame.sequence(), frame.bytes(), frame.payloadLength());
        if (flaw != null) {
            return Step.BAD_PAYLOAD;
        }
        expected = frame.sequence() + 1;
        position = Documents.align(position + PREFIX_BYTES + length);
        if (!frame.isContinued()) {
            lastWhole = frame.sequence();
            endOfWhole = position;
        }
        return Step.RECORD;
    }

    /** The sequence of a segment's first record, which must be sound. */
    long firstSequenceOf(int number) throws IOException {
        enter(number, ANY_SEQUENCE);
        Step step = step();
        if (step != Step.RECORD) {
            throw damage(step);
        }
        return frame.sequence();
    }

    JournalException damage(Step step) {
        String record = expected == ANY_SEQUENCE ? "the first record" : "record " + expected;
        return layout.damage(
                file(), position, record + " cannot be read, as " + (step == Step.BAD_PAYLOAD ? flaw : step.reason));
    }

    Frame frame() {
        return frame;
    }

    int segment() {
        return segment;
    }

    int position() {
        return position;
    }

    /** The last record that it has passed and that is not continued, or 0. */
    long lastWhole() {
        return lastWhole;
    }

    /** Where that record ends, or 0 if it is not in this segment. */
    int endOfWhole() {
        return endOfWhole;
    }

    /** The size that the file had when a step mapped it. */
    int mappedBytes() {
        return Objects.requireNonNull(view).limit();
    }

    /** The sequence that the next record must have. */
    long expected() {
        return expected;
    }

    Path file() {
        return layout.segment(segment);
    }

    @Override
    public void close() {
        ByteBuffer bytes = view;
        view = null;
        if (bytes != null) {
            disk.unmap(bytes);
        }
    }
}
