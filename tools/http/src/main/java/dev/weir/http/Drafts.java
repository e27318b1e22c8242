package dev.weir.http;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Replaces a file so that a crash leaves the old one or the new. */
final class Drafts {
    private Drafts() {}

    /** Renames the draft to the file. With {@code force}, the replacement is atomic across a power cut too. */
    static void publish(Path draft, Path file, boolean force) throws IOException {
        if (force) {
            force(draft);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        if (force) {
            force(Objects.requireNonNull(file.toAbsolutePath().getParent()));
        }
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
