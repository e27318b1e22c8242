package dev.weir.formats.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which file of an input comes next. A directory goes in name order. Where files may still grow, a file's rotations
 * come before it, oldest first, since the name that is being written to must be the last.
 */
final class FileOrder {
    private static final long RELIST_NANOS = 200_000_000;

    /** The name that is being read, or whose rotations are. Empty before the first. */
    String base = "";

    final boolean isDirectory;
    private final Path directory;
    private final InputOptions options;
    private final Deque<String> queued = new ArrayDeque<>();
    private @Nullable Folder listing;
    private long listedAtNanos;

    FileOrder(Path input, InputOptions options) throws IOException {
        this.options = options;
        isDirectory = Files.isDirectory(input);
        directory = isDirectory ? input : input.resolveSibling("");
        if (!isDirectory) {
            base = String.valueOf(input.getFileName());
            queued.add(base);
            return;
        }
        if (folder().names.contains("_delta_log")) {
            throw new InputException(
                    input + " is a Delta table, which cannot be an input: only its log says which of its files count.");
        }
        for (String name : folder().names) {
            if (Folder.isVisible(name) && Files.isDirectory(path(name))) {
                options.onWarning.accept(path(name) + " is a directory inside a directory, and is not read.");
                break;
            }
        }
    }

    Path path(String name) {
        return directory.resolve(name);
    }

    boolean hasNext() throws IOException {
        if (queued.isEmpty() && options.mode == InputOptions.Mode.FOLLOW && isDirectory) {
            relistNowAndThen();
        }
        return !queued.isEmpty() || nextBase(base) != null;
    }

    @Nullable
    Path next() throws IOException {
        String next = queued.isEmpty() ? nextBase(base) : null;
        if (next != null) {
            base = next;
            queued.addAll(family(next));
        }
        return queued.isEmpty() ? null : path(queued.remove());
    }

    /** The files that {@link #next} would give now. */
    List<Path> remaining() throws IOException {
        List<String> names = new ArrayList<>(queued);
        for (String name = nextBase(base); name != null; name = nextBase(name)) {
            names.addAll(family(name));
        }
        return names.stream().map(this::path).toList();
    }

    /** Where the file that had the base name may be now: under that name, or else under another. */
    List<String> candidates() throws IOException {
        listing = null;
        List<String> names = new ArrayList<>(folder().relativesOf(base));
        if (Files.isRegularFile(path(base))) {
            names.add(0, base);
        }
        return names;
    }

    /** Goes on after the file that has this name now: with the base name, or first with any later rotations. */
    void continueAfter(String name) throws IOException {
        queued.clear();
        if (name.equals(base)) {
            return;
        }
        List<String> rotations = folder().rotationsOf(base);
        FileTime time = Files.getLastModifiedTime(path(name));
        int place = rotations.indexOf(name);
        for (int i = place + 1; i < rotations.size(); i++) {
            String rotation = rotations.get(i);
            boolean isCopy = rotation.replaceFirst("\\.(gz|zst|xz)$", "").equals(name);
            if (!isCopy
                    && (place >= 0 || Files.getLastModifiedTime(path(rotation)).compareTo(time) > 0)) {
                queued.add(rotation);
            }
        }
        if (Files.exists(path(base))) {
            queued.add(base);
        }
    }

    /** Goes on with whatever has the base name now. */
    void startOver() {
        queued.clear();
        if (Files.exists(path(base))) {
            queued.add(base);
        }
    }

    /** Goes on with the file of this name, if it is still there. */
    void startWith(String name) throws IOException {
        if (Files.exists(path(name))) {
            continueAfter(name);
            queued.addFirst(name);
        }
    }

    /** Whether the base name, or a rotation of it, is waiting for its turn. */
    boolean hasQueued() {
        return !queued.isEmpty();
    }

    /** How many files of a directory sort before the base name. */
    long countEarlier() throws IOException {
        return isDirectory ? folder().countBefore(base) : 0;
    }

    private List<String> family(String name) throws IOException {
        List<String> names = new ArrayList<>(mayGrow() ? folder().rotationsOf(name) : List.of());
        names.add(name);
        return names;
    }

    private @Nullable String nextBase(String after) throws IOException {
        if (isDirectory) {
            Folder folder = folder();
            for (String name : folder.names.tailSet(after, false)) {
                boolean rotated =
                        mayGrow() && (folder.isRotation(name) || (!after.isEmpty() && Folder.isRotation(name, after)));
                if (!rotated && folder.isInput(name)) {
                    return name;
                }
            }
        }
        return null;
    }

    private void relistNowAndThen() throws IOException {
        if (System.nanoTime() - listedAtNanos < RELIST_NANOS) {
            return;
        }
        Set<String> known = folder().names;
        listing = null;
        for (String name : folder().names.headSet(base)) {
            if (!known.contains(name) && folder().isInput(name) && !folder().isRotation(name)) {
                options.onWarning.accept(
                        path(name) + " is not read: it appeared after " + base + ", which follows it in name order.");
            }
        }
    }

    private boolean mayGrow() {
        return options.mode != InputOptions.Mode.TO_END;
    }

    private Folder folder() throws IOException {
        if (listing == null) {
            listing = new Folder(directory.toAbsolutePath());
            listedAtNanos = System.nanoTime();
        }
        return listing;
    }
}
