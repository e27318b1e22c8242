package dev.weir.formats.write;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * A file that holds the latest committed table. A table is written as a draft, then committed with its checksum, and
 * then takes the file's name. After a crash between the last two steps, the next start finds the draft and renames it.
 */
final class CommittedTable implements Output.Committing {
    private final TableFile table;
    private final CommitFile commits;
    private final boolean force;
    private final CRC32C crc = new CRC32C();
    private long length;

    CommittedTable(TableFile table, CommitFile commits, boolean force) {
        this.table = table;
        this.commits = commits;
        this.force = force;
    }

    @Override
    public long committed() throws IOException {
        commits.read();
        if (commits.number == 0 || isCommitted(table.path) || isCommitted(table.draft.path)) {
            return commits.number;
        }
        if (Files.exists(table.path)) {
            throw Failures.changed(table.path, "was edited or replaced since it was written");
        }
        return 0;
    }

    @Override
    public boolean open() throws IOException {
        if (committed() == 0) {
            commits.write(0, 0, 0);
            beginTable();
            return true;
        }
        if (isCommitted(table.path)) {
            Files.deleteIfExists(table.draft.path);
        } else {
            publish();
        }
        return false;
    }

    @Override
    public boolean replacesTables() {
        return true;
    }

    @Override
    public void beginTable() throws IOException {
        table.beginTable();
        crc.reset();
        length = 0;
    }

    @Override
    public void write(Bytes bytes) throws IOException {
        table.write(bytes);
        crc.update(bytes.array(), 0, bytes.length());
        length += bytes.length();
    }

    /** Only a commit shows a table. */
    @Override
    public void flush() {}

    @Override
    public void commit(long number) throws IOException {
        if (table.draft.isOpen()) {
            if (force) {
                table.draft.force();
                table.draft.forceDirectory();
            }
            // A closed draft is kept even if the commit fails, as that can have reached the disk all the same.
            table.draft.close();
            commits.write(number, length, (int) crc.getValue());
            publish();
        } else if (number != commits.number) {
            commits.write(number, commits.length, commits.fingerprint);
        }
    }

    @Override
    public void close() throws IOException {
        try (commits) {
            table.close();
        }
    }

    private void publish() throws IOException {
        table.publish();
        if (force) {
            table.draft.forceDirectory();
        }
    }

    private boolean isCommitted(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) != commits.length) {
            return false;
        }
        CRC32C found = new CRC32C();
        try (InputStream in = new CheckedInputStream(Files.newInputStream(file), found)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return (int) found.getValue() == commits.fingerprint;
    }
}
