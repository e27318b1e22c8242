package dev.weir.internal.runtime;

import dev.weir.internal.failure.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The files in a state directory that say how much of each output file is committed. */
public final class OutputCommits {
    private OutputCommits() {}

    /**
     * Copies them to a salvaged directory, since after retention an output cannot be written again from its start. Each
     * gets a mark, which lets its sink drop the items whose events the salvage has left behind.
     */
    public static void salvage(Path from, Path to) {
        try (DirectoryStream<Path> commits = Files.newDirectoryStream(from, "*.commit")) {
            for (Path commit : commits) {
                force(Files.createFile(to.resolve(commit.getFileName() + ".salvaged")));
                force(Files.copy(commit, to.resolve(commit.getFileName())));
            }
            if (to.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                force(to);
            }
        } catch (IOException e) {
            throw new Refusal(
                    "cannot copy the .commit files of " + from + " into " + to + ": " + e.getMessage()
                            + ". Mend that, and salvage into a new directory",
                    e);
        }
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
