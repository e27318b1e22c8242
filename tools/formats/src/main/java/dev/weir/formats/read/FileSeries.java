package dev.weir.formats.read;

import dev.weir.Source.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A file with its rotations, or a directory. A file that has moved is found again by its content. */
final class FileSeries implements Series {
    private record Open(FileBytes bytes, RecordReader reader) {}

    private final String name;
    private final InputOptions options;
    private final Signal signal;
    private final FileOrder order;
    private final long bytesAtStart;
    private volatile @Nullable Open open;
    private final AtomicLong bytesBefore = new AtomicLong();

    FileSeries(String name, Path path, InputOptions options, Signal signal) throws IOException {
        this.name = name;
        this.options = options;
        this.signal = signal;
        order = new FileOrder(path, options);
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
            order.base = context.entries.getOrDefault("base", order.base);
            if (order.countEarlier() > Long.parseLong(context.entries.getOrDefault("earlier", "0"))) {
                options.onWarning.accept(name + " has new files that come before " + order.base
                        + " in name order. They are not read, since their turn has passed.");
            }
            boolean found = position.offset() > 0 && findOrRefuse(context, head, position);
            if (!found) {
                order.startOver();
                if (position.offset() == 0) {
                    order.startWith(String.valueOf(Path.of(context.file()).getFileName()));
                }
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
            if (file != null && follows) {
                noticeRename(file);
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
            openNext();
            return Turn.NEXT_FILE;
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public void save(Context context) {
        try {
            context.entries.put("base", order.base);
            context.entries.put("earlier", Long.toString(order.countEarlier()));
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    @Override
    public void show(Survey survey) {
        Open file = open;
        try {
            if (file != null) {
                survey.look(file.reader.buffered(), signal);
                show(survey, file.bytes.path);
            }
            for (Path later : survey.spansFiles() ? order.remaining() : List.<Path>of()) {
                show(survey, later);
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

    private void show(Survey survey, Path path) throws IOException {
        if (survey.wantsMore() && Files.exists(path)) {
            try (RecordReader reader = open(path).reader) {
                survey.look(reader, signal);
            }
        }
    }

    private boolean findOrRefuse(Context context, Position head, Position position) throws IOException {
        String difference = find(context.layout(), head, position, options.mode != InputOptions.Mode.TO_END);
        if (difference == null || signal.isStopped()) {
            return true;
        }
        if (order.isDirectory && !Files.exists(order.path(order.base))) {
            options.onWarning.accept(
                    context.file() + " is gone. Any records after its line " + position.line() + " are not read.");
            return false;
        }
        throw new InputException(context.file() + " is not the file that this state has read: " + difference
                + ". Put the original back, or use a new --state directory.");
    }

    /** Opens the file that has the data up to the position. If none has, returns how the one of its name differs. */
    private @Nullable String find(Layout layout, Position head, Position position, boolean mayHaveMoved)
            throws IOException {
        String difference = "it is gone";
        for (String candidate : order.candidates()) {
            boolean isBase = candidate.equals(order.base);
            if (!isBase && !mayHaveMoved) {
                break;
            }
            Open file = open(order.path(candidate));
            open = file;
            String differs = isBase || beginsWith(file, head) ? file.reader.skipTo(position, layout, signal) : "";
            if (differs == null) {
                order.continueAfter(candidate);
                return null;
            }
            open = null;
            file.reader.close();
            difference = isBase ? differs : difference;
        }
        return difference;
    }

    private boolean beginsWith(Open file, Position head) {
        try {
            return file.reader.beginsWith(head, signal);
        } catch (InputException unreadable) {
            return false; // a neighbour that cannot be read is not the file; if none is, that is reported
        }
    }

    private Turn reopen(Open file, Position head, Position position) throws IOException {
        Layout layout = position.offset() == 0 ? null : file.reader.layout();
        close();
        if (layout != null) {
            if (find(layout, head, position, true) == null) {
                return Turn.REOPENED;
            }
            if (signal.isStopped()) {
                return Turn.NOTHING_NOW;
            }
            options.onWarning.accept(file.reader.name + " was truncated after line " + position.line()
                    + ", and no copy lies beside it. It is read from its new start.");
        }
        order.startOver();
        openNext();
        return Turn.NEXT_FILE;
    }

    /** A writer keeps its old file until it opens the new one, so only bytes in the new one say that the old is done. */
    private void noticeRename(Open file) throws IOException {
        try {
            Path path = order.path(order.base);
            if (Objects.equals(FileBytes.identityOf(path), file.bytes.identity)
                    || (Files.size(path) == 0 && !order.hasNext())) {
                return;
            }
            for (String candidate : order.candidates()) {
                if (Objects.equals(FileBytes.identityOf(order.path(candidate)), file.bytes.identity)) {
                    order.continueAfter(candidate);
                    return;
                }
            }
            if (!order.hasQueued()) {
                order.startOver();
            }
        } catch (NoSuchFileException expected) {
            // A rotation is under way. The next look will find the names settled.
        }
    }

    private void openNext() throws IOException {
        close();
        Path next = order.next();
        open = next == null ? null : open(next);
    }

    private Open open(Path path) throws IOException {
        FileBytes bytes = new FileBytes(path, options.mode, options.parquet);
        return new Open(bytes, new RecordReader(path.toString(), bytes, options));
    }

    private long bytesRemaining() throws IOException {
        long total = 0;
        for (Path path : order.remaining()) {
            total += Files.size(path);
        }
        return total;
    }
}
