package dev.weir.formats.read;

import dev.weir.EventBatch;
import dev.weir.Source;
import dev.weir.Source.Position;
import dev.weir.formats.internal.value.Facts;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one source from one {@link Series} of files or one pipe, and journals what a restart needs to find its place.
 */
final class SourceFeeder {
    enum State {
        READY,
        /** It has nothing now, but may have later. */
        DRY,
        DONE
    }

    /** By this offset a file's head is fixed, even if no record had a time. */
    private static final int HEAD_BYTES = 64 << 10;

    private static final int MOST_BLOCK_RECORDS = 1024;

    /** Where many inputs share the memory for buffers, their blocks shrink too. */
    private static final int BUFFER_BYTES_PER_RECORD = 256;

    final Source source;
    State state = State.READY;
    long greatestTime;

    private final Series series;
    private final InputOptions options;
    private final Binding binding;
    private final @Nullable EventBatch batch;

    /** A table's source outlives each file, and each is read from its start. */
    private final boolean isTable;

    final Disorder disorder = new Disorder();
    private final Facts facts = new Facts();
    private final Set<String> columnsSeen = new HashSet<>();
    private @Nullable RecordReader reader;
    private @Nullable BlockReader blocks;
    private boolean resumed;

    /**
     * The end of the file's first record that has a time. A restart recognises the file by the bytes up to here.
     * Earlier records would not do, since every capture of a feed can begin with the same greeting.
     */
    private Position head = Context.START;

    // The position after the file's last record that was added.
    private long offset;
    private long lines;
    private long mark;

    SourceFeeder(
            Series series,
            Source source,
            InputOptions options,
            Binding binding,
            @Nullable EventBatch batch,
            boolean isTable) {
        this.isTable = isTable;
        facts.onNotice = notice -> options.onWarning.accept(Objects.requireNonNull(reader).name + ": " + notice);
        this.series = series;
        this.source = source;
        this.options = options;
        this.binding = binding;
        this.batch = batch;
        greatestTime = source.greatestTime().orElse(Long.MIN_VALUE);
    }

    /** Finds where the journal says this source stopped. */
    void start() {
        if (source.hasEnded()) {
            resumed = true;
            state = State.DONE;
            return;
        }
        Optional<Context> saved = isTable ? Optional.empty() : Context.parse(source.context());
        if (saved.isEmpty()) {
            startFile();
            RecordReader first = reader;
            if (options.resumable && first != null && series.savesStart()) {
                writeContext(new Context(first.name));
            }
            return;
        }
        Context context = saved.get();
        resumed = context.hasLayout();
        facts.restore(context.entries);
        Position position = source.position().orElse(context.position("from"));
        if (!options.resumable || !context.entries.containsKey("from")) {
            throw new InputException("The journal does not say where " + context.file() + " stopped, so it cannot be"
                    + " resumed. Use a new --state directory.");
        }
        head = context.position("head");
        offset = position.offset();
        lines = position.line();
        mark = position.mark();
        if (series.resume(context, headOrPosition(), position)) {
            reader = series.current();
            noteChanges(context);
        } else {
            startFile();
        }
    }

    /** Journals what has become of the files since the last run, even if this run finds no record in them. */
    private void noteChanges(Context context) {
        RecordReader found = reader;
        if (found != null) {
            String before = context.toString();
            context.entries.put("file", found.name);
            series.save(context);
            if (!context.toString().equals(before)) {
                writeContext(context);
            }
        }
    }

    boolean hasRecord() {
        return blocks != null && blocks.hasRecords();
    }

    /** Takes a step towards the next record, and may find that there is none. */
    void readOn() {
        RecordReader current = reader;
        if (current != null && current.next()) {
            readBlock(current);
        } else {
            turn();
        }
    }

    /** The rank of the record that it has. */
    long rank(MergeOrder order) {
        return Objects.requireNonNull(blocks).rank(order, offset);
    }

    /** How many of its records can go before one ranks past the limit; at least the first. */
    int countUpTo(int most, MergeOrder order, long limit) {
        return limit == Long.MAX_VALUE ? most : Objects.requireNonNull(blocks).countUpTo(most, order, limit);
    }

    /** Adds the records that it has, until so many are done or the greatest time passes the bound. */
    int feed(int most, long bound) {
        BlockReader block = Objects.requireNonNull(blocks);
        int done = block.handOn(Objects.requireNonNull(reader), source, batch, most, bound);
        offset = block.offset();
        lines = block.lines();
        mark = block.mark();
        greatestTime = Math.max(greatestTime, block.greatestTime());
        return done;
    }

    boolean endsSource() {
        return options.mode == InputOptions.Mode.TO_END && !isTable;
    }

    /** Whether a record had the column, or may have had in an earlier run. */
    boolean mayHaveSeen(String column) {
        noteColumnsSeen();
        return resumed || columnsSeen.contains(column);
    }

    private void readBlock(RecordReader from) {
        BlockReader current = blocks != null ? blocks : newBlockReader(from);
        Decoder decoder = current.decoder;
        current.readFirst(from, series);
        boolean fixesHead = head.offset() == 0
                && (decoder.time(0) != Long.MIN_VALUE || binding.timeColumn == null || from.offset() > HEAD_BYTES);
        if (fixesHead) {
            head = from.head();
            String doubt = greatestTime == Long.MIN_VALUE ? decoder.doubt() : null;
            if (doubt != null) {
                options.onWarning.accept(from.name + ", line " + from.recordLine + ": " + doubt);
            }
        }
        if (fixesHead || facts.changed) {
            writeContext(new Context(from.name, decoder.layout, facts));
            facts.changed = false;
            // A replay reads the record under the new context, and must get the same event.
            current.readFirst(from, series);
        }
        if (head.offset() != 0 && !facts.changed) {
            current.readRest(from);
        }
    }

    private BlockReader newBlockReader(RecordReader from) {
        series.checkOrder();
        Layout layout = Objects.requireNonNull(from.layout(), "a record was read without a layout");
        int records = Math.min(MOST_BLOCK_RECORDS, from.buffer().length / BUFFER_BYTES_PER_RECORD);
        blocks = new BlockReader(
                new Decoder(layout, from.name, options, binding, facts, records), facts, options, disorder);
        blocks.decoder.resumeAfter(greatestTime);
        disorder.startFile(from.name);
        return blocks;
    }

    /** Journals a context. That clears the source's position, so the context holds the position itself. */
    private void writeContext(Context context) {
        if (options.resumable) {
            context.put("from", new Position(offset, lines, mark));
            context.put("head", head);
            series.save(context);
        }
        source.context(context.toString());
    }

    private void turn() {
        switch (series.turn(headOrPosition(), new Position(offset, lines, mark))) {
            case SAME_FILE -> {}
            case REOPENED -> {
                reader = series.current();
                facts.changed = true;
            }
            case NEXT_FILE -> startFile();
            case NOTHING_NOW -> state = State.DRY;
            case EXHAUSTED -> state = State.DONE;
        }
    }

    private Position headOrPosition() {
        return head.offset() == 0 ? new Position(offset, lines, mark) : head;
    }

    private void startFile() {
        noteColumnsSeen();
        reader = series.current();
        blocks = null;
        head = Context.START;
        offset = 0;
        lines = 0;
        mark = 0;
        facts.startFile();
    }

    private void noteColumnsSeen() {
        if (blocks != null) {
            Decoder decoder = blocks.decoder;
            for (int i = 0; i < decoder.values.seen.length; i++) {
                if (decoder.values.seen[i]) {
                    columnsSeen.add(decoder.values.columns.get(i));
                }
            }
        }
    }

    boolean hasRead() {
        return blocks != null || !columnsSeen.isEmpty();
    }
}
