package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.FileBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which file of an input comes next. A directory goes in name order. Where files may still grow, a file's rotations
 * come before it, oldest first, since the name that is being written to must be the last.
 */
final class FileOrder {
    /** The name that is being read, or whose rotations are. Empty before the first. */
    String base = "";

    /** Whether names such as app.log.1 count as rotations, and not as files in their own right. */
    boolean rotates;

    final boolean isDirectory;
    private final Path input;
    private final Path directory;
    private final InputOptions options;
    private final Listings listings;
    private final FinishedFiles finished;
    private final Deque<String> queued = new ArrayDeque<>();
    private Rotations rotations;

    /** The name that the file being read was last seen under. */
    private String current = "";

    /** The identity of each rotation, and of the base name, when the queue was made. */
    private Map<String, String> identities = Map.of();

    /** The rotations that were queued before a restored state could exclude any. {@link #check} tests their order. */
    private List<RotationName> unchecked = List.of();

    /** Only a directory keeps its listing. */
    private @Nullable Folder listing;

    FileOrder(Path input, InputOptions options, Listings listings) throws IOException {
        this.input = input;
        this.options = options;
        this.listings = listings;
        rotates = options.mode != InputOptions.Mode.TO_END;
        isDirectory = Files.isDirectory(input);
        directory = isDirectory ? input : input.resolveSibling("");
        base = isDirectory ? "" : String.valueOf(input.getFileName());
        finished = new FinishedFiles(directory, options.onWarning);
        rotations = new Rotations(directory, base, options);
        if (!isDirectory) {
            look(false);
            startOver();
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

    void save(Context context) throws IOException {
        context.entries.put("base", base);
        context.entries.put("earlier", Integer.toString(earlier().size()));
        if (rotates) {
            rotations.save(context);
        }
        if (rotates && isDirectory) {
            finished.save(context);
        }
    }

    /** Goes back to the context's base name. The caller says where to go on from there. */
    void restore(Context context) throws IOException {
        base = context.entries.getOrDefault("base", base);
        // A last run that ends the input must see the rotations as the runs before it did.
        rotates |= context.entries.containsKey(Rotations.PASSED);
        rotations = new Rotations(directory, base, options);
        rotations.restore(context);
        unchecked = List.of();
        listing = null;
        if (earlier().size() > Long.parseLong(context.entries.getOrDefault("earlier", "0"))) {
            options.onWarning.accept(input + " has new files that come before " + base
                    + " in name order. They are not read, since their turn has passed.");
        }
        finished.restore(context, rotates ? earlier() : List.of());
    }

    boolean hasNext() throws IOException {
        if (queued.isEmpty() && options.mode == InputOptions.Mode.FOLLOW && isDirectory && folder().isStale()) {
            relist();
            finished.check();
        }
        return !queued.isEmpty() || nextBase(base) != null;
    }

    @Nullable
    Path next() throws IOException {
        String next = queued.isEmpty() ? nextBase(base) : null;
        if (next != null) {
            base = next;
            rotations = new Rotations(directory, base, options);
            look(false);
            unchecked = rotations.allUnread(false);
            queue(unchecked);
        }
        if (queued.isEmpty()) {
            return null;
        }
        current = queued.remove();
        return path(current);
    }

    /** Refuses rotations of a directory's file whose names give no order. */
    void check() {
        rotations.checkOrder(unchecked);
        unchecked = List.of();
    }

    /** Notes that the file being read has had its turn. */
    void finish(FileBytes file) throws IOException {
        rotations.pass(file.fingerprint.text());
        if (rotates && isDirectory) {
            finished.add(current, file.lengthRead(), queued.isEmpty() ? null : file.identity);
        }
    }

    /** The files that lie ahead, with any copies among them. */
    List<Path> remaining() throws IOException {
        List<String> names = new ArrayList<>(queued);
        for (String name = nextBase(base); name != null; name = nextBase(name)) {
            names.addAll(rotates ? folder().rotationsOf(name) : List.of());
            names.add(name);
        }
        return names.stream().map(this::path).toList();
    }

    /**
     * Looks at the base name's rotations. The methods that say where to go on use what this found.
     *
     * @param justMoved whether a listing from a moment ago is known to be out of date
     */
    Rotations look(boolean justMoved) throws IOException {
        if (rotates) {
            List<String> names = (justMoved ? relist() : folder()).relativesOf(base);
            identities = identify(names);
            rotations.look(names);
        }
        return rotations;
    }

    /** The rotation that the file system knows by this identity, if there is one. */
    @Nullable
    String rotationWith(@Nullable String identity) {
        return identities.entrySet().stream()
                .filter(file ->
                        file.getValue().equals(identity) && !file.getKey().equals(base))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** Goes on after the file that has this name now: with the base name, or first with any later rotations. */
    void continueAfter(String name) throws IOException {
        queue(rotations.after(name));
        queued.remove(name);
        current = name;
    }

    /** Goes on with the file of this name, from its start. */
    void startWith(String name) throws IOException {
        continueAfter(name);
        queued.addFirst(name);
    }

    /** Goes on with every rotation that has not been passed. The identity is that of the file last opened. */
    void startWithUnread(@Nullable String identity) {
        boolean wasReplaced = identity != null && !identity.equals(identities.get(base));
        List<RotationName> unread = rotations.unread();
        List<RotationName> toRead = rotations.allUnread(wasReplaced);
        rotations.checkOrder(toRead);
        unread.stream()
                .filter(rotation -> !toRead.contains(rotation))
                .forEach(rotation -> options.onWarning.accept(path(rotation.name())
                        + " is not read: it is new or has changed, but nothing shows that it is a rotation of " + base
                        + "."));
        queue(toRead);
    }

    /** Goes on with whatever has the base name now. */
    void startOver() throws IOException {
        queue(rotations.after(base));
    }

    /** Whether the base name, or a rotation of it, is waiting for its turn. */
    boolean hasQueued() {
        return !queued.isEmpty();
    }

    /** Whether another rotation has happened since the queue was made, so that its next name is another file's. */
    boolean isOutOfDate() throws IOException {
        String next = queued.peek();
        if (next == null || !rotates) {
            return false;
        }
        return next.equals(base)
                ? !identify(relist().relativesOf(base)).equals(identities)
                : !String.valueOf(identities.get(next))
                        .equals(identify(List.of(next)).get(next));
    }

    private void queue(List<RotationName> first) {
        queued.clear();
        first.forEach(rotation -> queued.add(rotation.name()));
        if (Files.exists(path(base))) {
            queued.add(base);
        }
    }

    /** The identities of these files and of the base name, as far as they exist. */
    private Map<String, String> identify(List<String> relatives) throws IOException {
        List<String> names = new ArrayList<>(relatives);
        names.add(base);
        Map<String, String> found = new HashMap<>();
        for (String name : names) {
            if (Files.exists(path(name))) {
                found.put(name, String.valueOf(FileBytes.identityOf(path(name))));
            }
        }
        return found;
    }

    /** The files of a directory that sort before the base name. */
    private List<String> earlier() throws IOException {
        return isDirectory ? folder().before(base) : List.of();
    }

    private @Nullable String nextBase(String after) throws IOException {
        if (isDirectory) {
            Folder folder = folder();
            for (String name : folder.names.tailSet(after, false)) {
                boolean rotated =
                        rotates && (folder.isRotation(name) || (!after.isEmpty() && Folder.isRotation(name, after)));
                if (!rotated && folder.isInput(name)) {
                    return name;
                }
            }
        }
        return null;
    }

    private Folder relist() throws IOException {
        if (!isDirectory) {
            return listings.fresh(directory);
        }
        Set<String> known = folder().names;
        listing = null;
        for (String name : folder().names.headSet(base)) {
            if (!known.contains(name) && folder().isInput(name) && !folder().isRotation(name)) {
                options.onWarning.accept(
                        path(name) + " is not read: it appeared after " + base + ", which follows it in name order.");
            }
        }
        return folder();
    }

    private Folder folder() throws IOException {
        if (!isDirectory) {
            return listings.recent(directory);
        }
        if (listing == null) {
            listing = listings.fresh(directory);
        }
        return listing;
    }
}
