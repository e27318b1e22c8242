package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** A growing file. Its length is committed after its bytes are written, and whatever lies past that is cut off. */
final class CommittedFile implements Output.Committing {
    /** A file is recognised by this much of each end, so that neither a commit nor a start reads all of it. */
    private static final int END_BYTES = 4096;

    private final OpenFile file;
    private final CommitFile commits;
    private final boolean force;
    private final ByteBuffer end = ByteBuffer.allocateDirect(END_BYTES);
    private final CRC32C crc = new CRC32C();
    private long length;
    /** Whether a commit failed, and so may or may not be on disk. The next start finds out, and cuts the file then. */
    private boolean inDoubt;

    CommittedFile(Path path, CommitFile commits, boolean force) {
        this.file = new OpenFile(path);
        this.commits = commits;
        this.force = force;
    }

    @Override
    public long committed() throws IOException {
        commits.read();
        if (commits.number == 0 || !Files.exists(file.path)) {
            return 0;
        }
        try (FileChannel existing = FileChannel.open(file.path, READ)) {
            if (existing.size() < commits.length) {
                throw Failures.changed(
                        file.path, "has " + existing.size() + " bytes, but " + commits.length + " were written to it");
            }
            if (fingerprint(existing, commits.length) != commits.fingerprint) {
                throw Failures.changed(file.path, "was edited or replaced since it was written");
            }
        }
        return commits.number;
    }

    @Override
    public boolean open() throws IOException {
        boolean empty = committed() == 0;
        if (empty) {
            // First, or a crash would leave a new file that seems to have been shortened.
            commits.write(0, 0, 0);
        }
        length = commits.length;
        file.open(CREATE, READ, WRITE);
        file.channel().truncate(length).position(length);
        if (force) {
            file.forceDirectory();
        }
        return empty;
    }

    @Override
    public void write(Bytes bytes) throws IOException {
        file.write(bytes.view());
        length += bytes.length();
    }

    @Override
    public void flush() {}

    @Override
    public void commit(long number) throws IOException {
        if (number != commits.number || length != commits.length) {
            if (force) {
                file.force();
            }
            int fingerprint = fingerprint(file.channel(), length);
            inDoubt = true;
            commits.write(number, length, fingerprint);
            inDoubt = false;
        }
    }

    @Override
    public void close() throws IOException {
        try (file;
                commits) {
            if (file.isOpen() && !inDoubt) {
                file.channel().truncate(commits.length);
            }
        }
    }

    private int fingerprint(FileChannel channel, long size) throws IOException {
        int count = (int) Math.min(size, END_BYTES);
        crc.reset();
        digest(channel, 0, count);
        digest(channel, size - count, count);
        return (int) crc.getValue();
    }

    private void digest(FileChannel channel, long position, int count) throws IOException {
        end.clear().limit(count);
        while (end.hasRemaining()) {
            if (channel.read(end, position + end.position()) < 0) {
                throw Failures.changed(file.path, "was shortened while it was written");
            }
        }
        crc.update(end.flip());
    }
}
