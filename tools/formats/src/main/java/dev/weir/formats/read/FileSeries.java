package dev.weir.formats.read;

import dev.weir.Source.Position;
import dev.weir.formats.internal.bytes.FileBytes;
import dev.weir.formats.internal.bytes.Fingerprint;
import dev.weir.formats.internal.bytes.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A file with its rotations, or a directory. A file that has moved is found again by its content. */
final class FileSeries implements Series {
    private record Open(FileBytes bytes, RecordReader reader) {}

    /** What is known of a file that was partly read, by which to find it again. */
    private record Trail(
            Layout layout,
            Position head,
            Position position,
            Path path,
            @Nullable String identity) {}

    private static final String IDENTITY = "identity";

    private final String name;
    private final int bufferBytes;
    private final InputOptions options;
    private final Signal signal;
    private final FileOrder order;
    private final long bytesAtStart;
    private volatile @Nullable Open open;
    private final AtomicLong bytesBefore = new AtomicLong();

    FileSeries(String name, Path path, InputOptions options, Signal signal, Listings listings, int bufferBytes)
            throws IOException {
        this.name = name;
        this.bufferBytes = bufferBytes;
        this.options = options;
        this.signal = signal;
        order = new FileOrder(path, options, listings);
        bytesAtStart = bytesRemaining();
        openNext();
    }

    @Override
    public @Nullable RecordReader current() {
        Open file = open;
        return file == null ? null : file.reader;
    }

    @Override
    public boolean resume(Context context, Position head, Position position) {
        try {
            close();
            order.restore(context);
            Rotations rotations = order.look(false);
            boolean found = position.offset() > 0 && findOrRefuse(rotations, context, head, position);
            if (position.offset() == 0) {
                startAgain(rotations, context, head);
            }
            if (!found) {
                openNext();
            }
            Open file = open;
            long ahead = bytesRemaining() + (file == null ? 0 : Files.size(file.bytes.path));
            bytesBefore.set(Math.max(0, bytesAtStart - ahead));
            return found;
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public Turn turn(Position head, Position position) {
        try {
            Open file = open;
            boolean follows = options.mode == InputOptions.Mode.FOLLOW;
            if (file != null && follows && file.bytes.needsReopening()) {
                return reopen(file, head, position);
            }
            if (file != null && follows && !order.hasQueued()) {
                noticeRename(file, head);
            }
            if (!order.hasNext()) {
                return follows ? Turn.NOTHING_NOW : Turn.EXHAUSTED;
            }
            if (file != null && !file.reader.hasEnded()) {
                if (!file.bytes.isGrowing()) {
                    throw new InputException(file.reader.name + " was truncated while it was being read.");
                }
                file.bytes.stopGrowing();
                return Turn.SAME_FILE;
            }
            if (file != null && order.isOutOfDate()) {
                continueAfterMove(file, head);
                return Turn.SAME_FILE;
            }
            if (file != null) {
                order.finish(file.bytes);
            }
            openNext();
            return Turn.NEXT_FILE;
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public boolean savesStart() {
        return order.rotates && !order.isDirectory;
    }

    @Override
    public void checkOrder() {
        order.check();
    }

    @Override
    public void save(Context context) {
        Open file = open;
        try {
            order.save(context);
            if (order.rotates && file != null && file.bytes.identity != null) {
                context.entries.put(IDENTITY, file.bytes.identity);
            }
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public void show(AmbiguityResolver resolver) {
        Open file = open;
        try {
            if (file != null) {
                resolver.look(file.reader.buffered(), signal);
                show(resolver, file.bytes.path);
            }
            for (Path later : resolver.spansFiles() ? order.remaining() : List.<Path>of()) {
                show(resolver, later);
            }
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public Inputs.Progress progress() {
        Open file = open;
        long done = bytesBefore.get() + (file == null ? 0 : file.bytes.bytesRead());
        return new Inputs.Progress(done, options.mode == InputOptions.Mode.FOLLOW ? -1 : Math.max(done, bytesAtStart));
    }

    @Override
    public void close() {
        Open file = open;
        open = null;
        if (file != null) {
            bytesBefore.addAndGet(file.bytes.bytesRead());
            file.reader.close();
        }
    }

    private void show(AmbiguityResolver resolver, Path path) throws IOException {
        if (resolver.wantsMore() && Files.exists(path)) {
            try (RecordReader reader = open(path).reader) {
                resolver.look(reader, signal);
            }
        }
    }

    /** Goes on where no record of the context's file had been committed. */
    private void startAgain(Rotations rotations, Context context, Position head) throws IOException {
        if (context.entries.containsKey(Rotations.PASSED)) {
            order.startWithUnread(context.entries.get(IDENTITY));
            return;
        }
        String named = String.valueOf(Path.of(context.file()).getFileName());
        boolean isThere = Files.exists(order.path(named));
        String moved = isThere && hasHead(named, head) ? null : rotationWithHead(rotations, head);
        if (moved != null || isThere) {
            order.startWith(moved != null ? moved : named);
        } else {
            order.startOver();
        }
    }

    private boolean findOrRefuse(Rotations rotations, Context context, Position head, Position position)
            throws IOException {
        Trail trail =
                new Trail(context.layout(), head, position, Path.of(context.file()), context.entries.get(IDENTITY));
        String difference = find(rotations, trail);
        if (difference == null || signal.isStopped()) {
            return true;
        }
        if (order.isDirectory && !Files.exists(order.path(order.base)) && !rotations.hasNew()) {
            options.onWarning.accept(
                    context.file() + " is gone. Any records after its line " + position.line() + " are not read.");
            order.startOver();
            return false;
        }
        throw new InputException(context.file() + " is not the file that this state has read: " + difference
                + ". Put the original back, or give this file another name, and run with that and --evolve.");
    }

    /** Opens the file that has the data up to the position. If none has, returns how the one of its name differs. */
    private @Nullable String find(Rotations rotations, Trail trail) throws IOException {
        Map<String, Open> matches = new LinkedHashMap<>();
        try {
            Path base = order.path(order.base);
            String difference = Files.isRegularFile(base) ? match(order.base, trail, matches) : "it is gone";
            boolean baseIsIntact =
                    difference == null && (trail.identity == null || FileBytes.hasIdentity(base, trail.identity));
            for (RotationName rotation : rotations.unread()) {
                if (rotation.isSuffixed() || !baseIsIntact) {
                    match(rotation.name(), trail, matches);
                }
            }
            // Files that differ only after the fingerprinted bytes look alike, so the file may be among those that
            // count as already read.
            if (matches.isEmpty() && trail.position.offset() > Fingerprint.BYTES) {
                for (RotationName rotation : rotations.known()) {
                    match(rotation.name(), trail, matches);
                }
            }
            if (matches.isEmpty() || signal.isStopped()) {
                return Objects.requireNonNullElse(difference, "the search was stopped");
            }
            List<String> names = new ArrayList<>(matches.keySet());
            // The base name is the newest, and a file that has lost that name does not get it back.
            if (names.remove(order.base) && (names.isEmpty() || trail.path.endsWith(order.base))) {
                names.add(order.base);
            }
            String chosen = rotations.choose(names, trail.identity);
            order.continueAfter(chosen);
            open = matches.remove(chosen);
            return null;
        } finally {
            matches.values().forEach(file -> file.reader.close());
        }
    }

    /** Adds the file to the matches, read up to the position, or else returns how it differs. */
    private @Nullable String match(String candidate, Trail trail, Map<String, Open> matches) throws IOException {
        if (!candidate.equals(order.base) && !hasHead(candidate, trail.head)) {
            return "it begins otherwise";
        }
        Open file = open(order.path(candidate));
        matches.put(candidate, file);
        String difference = file.reader.skipTo(trail.position, trail.layout, signal);
        if (difference != null) {
            matches.remove(candidate);
            file.reader.close();
        }
        return difference;
    }

    private boolean hasHead(String candidate, Position head) {
        try (RecordReader reader = open(order.path(candidate)).reader) {
            return reader.beginsWith(head, signal);
        } catch (IOException | InputException unreadable) {
            return false; // a neighbour that cannot be read is not the file; if none is, that is reported
        }
    }

    /** The oldest unread rotation that begins with the head, if a record has fixed that. */
    private @Nullable String rotationWithHead(Rotations rotations, Position head) {
        return rotations.unread().stream()
                .map(RotationName::name)
                .filter(candidate -> head.offset() > 0 && hasHead(candidate, head))
                .findFirst()
                .orElse(null);
    }

    private Turn reopen(Open file, Position head, Position position) throws IOException {
        Layout layout = position.offset() == 0 ? null : file.reader.layout();
        close();
        Rotations rotations = order.look(true);
        if (layout == null) {
            order.startWithUnread(file.bytes.identity);
        } else if (find(rotations, new Trail(layout, head, position, file.bytes.path, file.bytes.identity)) == null) {
            return Turn.REOPENED;
        } else if (signal.isStopped()) {
            return Turn.NOTHING_NOW;
        } else {
            options.onWarning.accept(file.reader.name + " was truncated after line " + position.line()
                    + ", and no copy lies beside it. It is read from its new start.");
            order.startOver();
        }
        openNext();
        return Turn.NEXT_FILE;
    }

    /**
     * Checks whether the open file was renamed. A logger writes to its old file until it opens the new one, so the old
     * one counts as finished only once the new one has bytes or a later file exists.
     */
    private void noticeRename(Open file, Position head) throws IOException {
        try {
            Path path = order.path(order.base);
            if (!Objects.equals(FileBytes.identityOf(path), file.bytes.identity)
                    && (Files.size(path) > 0 || order.hasNext())) {
                continueAfterMove(file, head);
            }
        } catch (NoSuchFileException expected) {
            // A rotation is under way. The next look will find the names settled.
        }
    }

    /** Finds the name that the open file has now, and so the files that follow it. */
    private void continueAfterMove(Open file, Position head) throws IOException {
        Rotations rotations = order.look(true);
        String renamed = order.rotationWith(file.bytes.identity);
        String moved = renamed != null ? renamed : rotationWithHead(rotations, head);
        if (moved == null) {
            order.startWithUnread(file.bytes.identity);
        } else {
            order.continueAfter(moved);
        }
    }

    private void openNext() throws IOException {
        close();
        Path next = order.next();
        open = next == null ? null : open(next);
    }

    private Open open(Path path) throws IOException {
        FileBytes bytes = new FileBytes(
                path,
                options.mode != InputOptions.Mode.TO_END,
                options.mode == InputOptions.Mode.AVAILABLE_NOW,
                options.parquet == null ? null : options.parquet::jsonLines);
        return new Open(bytes, new RecordReader(path.toString(), bytes, options, bufferBytes));
    }

    private long bytesRemaining() throws IOException {
        long total = 0;
        for (Path path : order.remaining()) {
            total += Files.size(path);
        }
        return total;
    }
}
