package dev.weir.formats.read;

import dev.weir.formats.internal.bytes.FileBytes;
import dev.weir.formats.internal.bytes.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which rotations of one name are still to be read, and in what order. Content shows which ones have been passed, and
 * names order the rest. A modification time decides nothing alone, since compressing or copying a file changes it.
 */
final class Rotations {
    /** The context's key for the fingerprints. A context without it does not say which rotations were passed. */
    static final String PASSED = "passed";

    private static final int SAVED_FINGERPRINTS = 100;

    private final Path directory;
    private final String base;
    private final InputOptions options;
    private final Contents contents;

    /** The fingerprints of the rotations that are older than the file being read, oldest first. */
    private final List<String> passed = new ArrayList<>();

    private boolean knowsAllPassed = true;

    // The rotations as the last look found them, oldest first and without copies.
    private final List<RotationName> all = new ArrayList<>();
    private final List<RotationName> unread = new ArrayList<>();
    private final Map<RotationName, String> fingerprints = new HashMap<>();

    Rotations(Path directory, String base, InputOptions options) {
        this.directory = directory;
        this.base = base;
        this.options = options;
        contents = new Contents(options.parquet);
    }

    void save(Context context) {
        int from = Math.max(0, passed.size() - SAVED_FINGERPRINTS);
        context.entries.put(PASSED, String.join(",", passed.subList(from, passed.size())));
    }

    void restore(Context context) {
        String saved = context.entries.get(PASSED);
        if (saved != null && !saved.isEmpty()) {
            passed.addAll(List.of(saved.split(",", -1)));
        }
        knowsAllPassed = saved != null && passed.size() < SAVED_FINGERPRINTS;
    }

    /** Notes that a file has been read to its end. */
    void pass(String fingerprint) {
        passed.add(fingerprint);
    }

    /** Looks at the files of these names. The methods below speak of what this found. */
    void look(List<String> names) throws IOException {
        all.clear();
        unread.clear();
        fingerprints.clear();
        List<RotationName> found = names.stream()
                .map(name -> RotationName.of(name, base))
                .sorted(RotationName.OLDEST_FIRST.thenComparing(Comparator.comparing(RotationName::name)))
                .toList();
        for (RotationName rotation : found) {
            fingerprints.put(rotation, contents.fingerprint(path(rotation)));
            addUnlessCopy(rotation);
        }
        // Each fingerprint stands for one file, since a newer rotation may hold the same bytes as an older one.
        List<String> unmatched = new ArrayList<>(passed);
        for (RotationName rotation : all) {
            if (!unmatched.remove(fingerprints.get(rotation))) {
                unread.add(rotation);
            }
        }
        // Only the newest fingerprints are saved, so what is older than all of those was passed too.
        if (!knowsAllPassed) {
            known().stream().findFirst().ifPresent(oldest -> unread.removeIf(rotation -> rotation.isBefore(oldest)));
        }
    }

    List<RotationName> unread() {
        return List.copyOf(unread);
    }

    List<RotationName> known() {
        List<RotationName> known = new ArrayList<>(all);
        known.removeAll(List.copyOf(unread));
        return known;
    }

    /** Whether any rotation is known to have appeared since the file being read was opened. */
    boolean hasNew() {
        return knowsAllPassed && unread.stream().anyMatch(RotationName::isSuffixed);
    }

    /**
     * Which of several files that all begin with the bytes that were read is the one they were read from.
     *
     * @param matches the rotations from oldest to newest, then the base name if it is one of them
     * @param identity what the file system knew that file by, if that was noted
     */
    String choose(List<String> matches, @Nullable String identity) throws IOException {
        Path oldest = directory.resolve(matches.get(0));
        if (matches.size() == 1 || FileBytes.hasIdentity(oldest, identity)) {
            return matches.get(0);
        }
        for (String name : matches.subList(1, matches.size())) {
            Path other = directory.resolve(name);
            if (!knowsAllPassed || contents.beginsWith(other, oldest, Long.MAX_VALUE)) {
                throw new InputException(oldest + " and " + other + " both begin with the bytes that this state has"
                        + " read, and nothing shows which of them it read. If " + oldest + " is a copy or an older"
                        + " file, move it away. If it is the file that was read, run once with an empty file in the"
                        + " place of " + other + ", and then put that back.");
            }
        }
        return matches.get(0);
    }

    /** The rotations that follow the file of this name, in order. All others but that file count as passed. */
    List<RotationName> after(String name) throws IOException {
        if (name.equals(base)) {
            return passAllBut(List.of(), null);
        }
        RotationName named = RotationName.of(name, base);
        RotationName current = all.contains(named) ? named : twinOf(named).orElse(named);
        List<RotationName> others = new ArrayList<>(unread);
        others.removeIf(other -> other.equals(current) || (current.isSuffixed() && !other.isSuffixed()));
        if (countsUpwards(current, others)) {
            Collections.reverse(others);
            return passAllBut(others, current);
        }
        List<RotationName> later = new ArrayList<>();
        for (RotationName other : others) {
            if (follows(other, current)) {
                later.add(other);
            }
        }
        checkOrder(later);
        return passAllBut(later, current);
    }

    /**
     * Every unread rotation, for when no file is partly read. Their order is for {@link #checkOrder} to confirm.
     *
     * @param wasReplaced whether the base name is known to have gone to a new file
     */
    List<RotationName> allUnread(boolean wasReplaced) {
        return passAllBut(
                unread.stream()
                        .filter(rotation -> wasReplaced || rotation.isSuffixed())
                        .toList(),
                null);
    }

    void checkOrder(List<RotationName> rotations) {
        for (int i = 1; i < rotations.size(); i++) {
            if (!rotations.get(i - 1).isBefore(rotations.get(i))) {
                throw unordered(rotations.get(i - 1), rotations.get(i));
            }
        }
    }

    /** While app.log.1 is being compressed, and for good after gzip -k, app.log.1.gz holds the same records. */
    private void addUnlessCopy(RotationName rotation) throws IOException {
        Path live = directory.resolve(base);
        if (rotation.stem().equals(base)
                && Files.exists(live)
                && contents.beginsWith(live, path(rotation), Long.MAX_VALUE)) {
            return;
        }
        RotationName twin = twinOf(rotation).orElse(null);
        if (twin != null) {
            long depth = passed.contains(fingerprints.get(twin)) ? Fingerprint.BYTES : Long.MAX_VALUE;
            if (contents.beginsWith(path(twin), path(rotation), depth)) {
                return;
            }
            if (contents.beginsWith(path(rotation), path(twin), depth)) {
                all.remove(twin);
            }
        }
        all.add(rotation);
    }

    private Optional<RotationName> twinOf(RotationName rotation) {
        return all.stream()
                .filter(other -> other.stem().equals(rotation.stem()))
                .findFirst();
    }

    /** Some loggers give a newer rotation a higher number. An older rotation with a lower number shows that. */
    private boolean countsUpwards(RotationName current, List<RotationName> others) {
        return current.isNumbered()
                && others.stream().allMatch(other -> other.isBefore(current))
                && others.stream().map(RotationName::rank).distinct().count() == others.size()
                && known().stream().anyMatch(current::isBefore);
    }

    private boolean follows(RotationName other, RotationName current) throws IOException {
        if (current.isBefore(other)) {
            return true;
        }
        int age = Files.getLastModifiedTime(path(other)).compareTo(Files.getLastModifiedTime(path(current)));
        if (other.isBefore(current) && (age < 0 || !knowsAllPassed)) {
            if (age > 0) {
                options.onWarning.accept(path(other) + " is not read: its name says that it is older than "
                        + path(current) + ", though it was modified later.");
            }
            return false;
        }
        // Where the name says nothing, a file that has both appeared and been modified since is the later one.
        if (!other.scheme().equals(current.scheme()) && knowsAllPassed && age > 0) {
            return true;
        }
        throw unordered(current, other);
    }

    private List<RotationName> passAllBut(List<RotationName> toRead, @Nullable RotationName current) {
        passed.clear();
        for (RotationName rotation : all) {
            if (!rotation.equals(current) && !toRead.contains(rotation)) {
                passed.add(fingerprints.getOrDefault(rotation, ""));
            }
        }
        knowsAllPassed = true;
        return toRead;
    }

    private InputException unordered(RotationName one, RotationName other) {
        return new InputException("Cannot tell whether " + path(other) + " comes before or after " + path(one)
                + ". Move away a file that is not to be read, and number the others from newest to oldest, as " + base
                + ".1, " + base + ".2 and so on.");
    }

    private Path path(RotationName rotation) {
        return directory.resolve(rotation.name());
    }
}
