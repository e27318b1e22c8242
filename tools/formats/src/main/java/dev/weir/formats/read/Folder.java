package dev.weir.formats.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a directory at one moment, and which of them are rotations of which. */
final class Folder {
    /** What rotation adds to a name: app.log.1, app.log-20240325, app.log.2.gz, app.log.old. */
    private static final Pattern ROTATED = Pattern.compile("([.\\-_](\\d[\\d.\\-_T]*|old))?(\\.(gz|zst|xz))?");

    final NavigableSet<String> names = new TreeSet<>();
    private final Path directory;
    private final List<String> visible;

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

    int countBefore(String name) {
        int place = Collections.binarySearch(visible, name);
        return place < 0 ? -place - 1 : place;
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

    /** The rotations of a file, oldest first. Of two as old, app.log.2 comes before app.log.1. */
    List<String> rotationsOf(String base) throws IOException {
        Map<String, FileTime> times = new HashMap<>();
        for (String name : names.subSet(base, false, base + Character.MAX_VALUE, false)) {
            if (isRotation(name, base) && Files.isRegularFile(directory.resolve(name))) {
                times.put(name, Files.getLastModifiedTime(directory.resolve(name)));
            }
        }
        List<String> rotations = new ArrayList<>(times.keySet());
        rotations.sort(Comparator.<String, FileTime>comparing(times::get).thenComparing(Comparator.reverseOrder()));
        return rotations;
    }

    /** The files that might once have had this name: its rotations, also as in app-2024-03-25.log. A backup is none. */
    List<String> relativesOf(String base) {
        int dot = base.lastIndexOf('.') > 0 ? base.lastIndexOf('.') : base.length();
        String stem = base.substring(0, dot);
        Pattern numberInside = Pattern.compile(Pattern.quote(stem) + "[.\\-_]\\d[\\d.\\-_T]*"
                + Pattern.quote(base.substring(dot)) + "(\\.(gz|zst|xz))?");
        return names.subSet(stem, false, stem + Character.MAX_VALUE, false).stream()
                .filter(name ->
                        isRotation(name, base) || numberInside.matcher(name).matches())
                .filter(name -> Files.isRegularFile(directory.resolve(name)))
                .toList();
    }
}
