package dev.weir.formats.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a directory at one moment, and which of them are rotations of which. */
final class Folder {
    /** What rotation adds to a name: app.log.1, app.log-20240325, app.log.2.gz, app.log.old. */
    private static final Pattern ROTATED = Pattern.compile("([.\\-_](\\d[\\d.\\-_T]*|old))?(\\.(gz|zst|xz))?");

    private static final long FRESH_NANOS = 200_000_000;

    final NavigableSet<String> names = new TreeSet<>();
    private final Path directory;
    private final List<String> visible;
    private final long listedAtNanos;

    Folder(Path directory) throws IOException {
        this.directory = directory;
        try (Stream<Path> entries = Files.list(directory)) {
            entries.forEach(entry -> names.add(entry.getFileName().toString()));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        visible = names.stream()
                .filter(name -> isVisible(name) && !isRotation(name))
                .toList();
        listedAtNanos = System.nanoTime();
    }

    /** The name without its extension. */
    static String stemOf(String name) {
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    static boolean isRotation(String name, String of) {
        return name.length() > of.length()
                && name.startsWith(of)
                && ROTATED.matcher(name.substring(of.length())).matches();
    }

    /** Whether it is neither hidden nor named as a file that is still being copied. */
    static boolean isVisible(String name) {
        return !name.startsWith(".") && !name.startsWith("_") && !name.endsWith(".tmp") && !name.endsWith(".part");
    }

    boolean isStale() {
        return System.nanoTime() - listedAtNanos >= FRESH_NANOS;
    }

    /** The visible names that sort before this one, without rotations. */
    List<String> before(String name) {
        int place = Collections.binarySearch(visible, name);
        return visible.subList(0, place < 0 ? -place - 1 : place);
    }

    boolean isInput(String name) {
        return isVisible(name) && Files.isRegularFile(directory.resolve(name));
    }

    /** Whether it is a rotation of another file here. */
    boolean isRotation(String name) {
        for (int end = 1; end < name.length(); end++) {
            if (".-_".indexOf(name.charAt(end)) >= 0
                    && names.contains(name.substring(0, end))
                    && isRotation(name, name.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    List<String> rotationsOf(String base) {
        return names.subSet(base, false, base + Character.MAX_VALUE, false).stream()
                .filter(name -> isRotation(name, base) && Files.isRegularFile(directory.resolve(name)))
                .toList();
    }

    /** The files that might once have had this name: its rotations, also as in app-2024-03-25.log. A backup is none. */
    List<String> relativesOf(String base) {
        String stem = stemOf(base);
        Pattern numberInside = Pattern.compile(Pattern.quote(stem) + "[.\\-_]\\d[\\d.\\-_T]*"
                + Pattern.quote(base.substring(stem.length())) + "(\\.(gz|zst|xz))?");
        return names.subSet(stem, false, stem + Character.MAX_VALUE, false).stream()
                .filter(name ->
                        isRotation(name, base) || numberInside.matcher(name).matches())
                .filter(name -> Files.isRegularFile(directory.resolve(name)))
                .toList();
    }
}
