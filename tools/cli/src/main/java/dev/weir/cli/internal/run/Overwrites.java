package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Refuses a command that would write over what it reads, or write two things to one file. */
public final class Overwrites {
    private static final int MAX_LINKS = 40;

    private Overwrites() {}

    public static void check(Map<String, Path> outputs, List<Path> inputs) throws IOException {
        Map<String, Path> earlier = new HashMap<>();
        for (Map.Entry<String, Path> entry : outputs.entrySet()) {
            String name = entry.getKey();
            Path output = entry.getValue();
            if (Files.isDirectory(output)) {
                throw Failure.wrongUse(name + " is a directory. Name a file.");
            }
            if (Files.exists(output) && !Files.isRegularFile(output)) {
                continue; // A terminal, a pipe or /dev/null.
            }
            for (Path input : inputs) {
                if (isSame(output, input)) {
                    throw Failure.wrongUse(name + " is also an input, which it would destroy. Name another file.");
                }
                if (Files.isDirectory(input)
                        && resolve(input).equals(resolve(output).getParent())) {
                    throw Failure.wrongUse(name + " lies in the input directory " + input + ". Put it elsewhere.");
                }
            }
            for (Map.Entry<String, Path> other : earlier.entrySet()) {
                if (isSame(output, other.getValue())) {
                    throw Failure.wrongUse(other.getKey() + " and " + name + " are one file. Give each its own.");
                }
            }
            earlier.put(name, output);
        }
    }

    private static boolean isSame(Path a, Path b) throws IOException {
        if (Files.exists(a) || Files.exists(b)) {
            return Files.exists(a) && Files.exists(b) && Files.isSameFile(a, b);
        }
        return resolve(a).equals(resolve(b));
    }

    /** The path with its links followed, as far as it exists. */
    private static Path resolve(Path path) throws IOException {
        Path target = path.toAbsolutePath();
        for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(target); links++) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path parent = target.getParent();
        return Files.exists(target) || parent == null
                ? target.toRealPath()
                : resolve(parent).resolve(target.getFileName());
    }
}
