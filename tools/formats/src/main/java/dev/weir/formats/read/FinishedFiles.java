package dev.weir.formats.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of a directory whose turn has passed. What is added to one is never read, and so deserves a warning. */
final class FinishedFiles {
    private static final String KEY = "finished";
    private static final int SAVED_FILES = 32;

    /** @param identity set for a rotation, whose name will go to another file */
    private record Finished(
            String name, long bytes, @Nullable String identity) {}

    private final Path directory;
    private final Consumer<String> onWarning;
    private final Deque<Finished> newestFirst = new ArrayDeque<>();

    FinishedFiles(Path directory, Consumer<String> onWarning) {
        this.directory = directory;
        this.onWarning = onWarning;
    }

    void add(String name, long bytes, @Nullable String identity) {
        newestFirst.addFirst(new Finished(name, bytes, identity));
    }

    /** Warns once of each file that has grown. */
    void check() throws IOException {
        for (Iterator<Finished> files = newestFirst.iterator(); files.hasNext(); ) {
            if (!isUnchanged(files.next())) {
                files.remove();
            }
        }
    }

    /** The parts are joined by slashes, which no file's name can hold. */
    void save(Context context) {
        List<String> parts = new ArrayList<>();
        newestFirst.stream()
                .limit(SAVED_FILES)
                .forEach(file -> parts.addAll(
                        List.of(file.name, Long.toString(file.bytes), Objects.requireNonNullElse(file.identity, ""))));
        context.entries.put(KEY, String.join("/", parts));
    }

    /** Watches the files that the context names from their size then, and the other earlier ones from now on. */
    void restore(Context context, List<String> earlier) throws IOException {
        newestFirst.clear();
        String[] parts = context.entries.getOrDefault(KEY, "").split("/", -1);
        List<String> saved = new ArrayList<>();
        for (int i = 0; i + 2 < parts.length; i += 3) {
            saved.add(parts[i]);
            String identity = parts[i + 2].isEmpty() ? null : parts[i + 2];
            newestFirst.addLast(new Finished(parts[i], Long.parseLong(parts[i + 1]), identity));
        }
        check();
        for (int i = earlier.size() - 1; i >= 0; i--) {
            String name = earlier.get(i);
            BasicFileAttributes file = saved.contains(name) ? null : attributes(name);
            if (file != null && file.isRegularFile()) {
                newestFirst.addLast(new Finished(name, file.size(), null));
            }
        }
    }

    private boolean isUnchanged(Finished file) throws IOException {
        BasicFileAttributes now = attributes(file.name);
        if (now == null || (file.identity != null && !file.identity.equals(String.valueOf(now.fileKey())))) {
            return false;
        }
        if (now.size() > file.bytes) {
            onWarning.accept(directory.resolve(file.name) + " has grown from " + file.bytes + " to " + now.size()
                    + " bytes since it was finished. What was added is not read, since only the last file of a"
                    + " directory may grow. Name files that grow side by side as separate inputs.");
        }
        return now.size() <= file.bytes;
    }

    /** Null if the file has been deleted, as a finished file may be. */
    private @Nullable BasicFileAttributes attributes(String name) throws IOException {
        try {
            return Files.readAttributes(directory.resolve(name), BasicFileAttributes.class);
        } catch (NoSuchFileException deleted) {
            return null;
        }
    }
}
