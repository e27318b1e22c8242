package dev.weir.formats.write;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A growing file. Its length is committed after its bytes are written, and whatever lies past that is cut off. */
final class CommittedFile implements Output.Committing {
    /** A commit of format 1 has the checksum of only this much of each end. */
    private static final int END_BYTES = 4096;

    private static final int BLOCK_BYTES = 64 << 10;

    private final LockedFile file;
    private final CommitFile commits;
    private final boolean force;
    private boolean inspected;
    private long resumesAfter;

    // The content's length and checksum when the last commit began.
    private long lengthToCommit;
    private int checksumToCommit;
    /**
     * Whether closing cuts off uncommitted bytes. It must not before the file is opened, nor after a failed commit,
     * since only the next start can tell whether that commit reached the disk.
     */
    private boolean cutsAtClose;

    CommittedFile(LockedFile file, CommitFile commits, boolean force) {
        this.file = file;
        this.commits = commits;
        this.force = force;
    }

    @Override
    public long committed() throws IOException {
        if (!inspected) {
            resumesAfter = inspect();
            inspected = true;
        }
        return resumesAfter;
    }

    private long inspect() throws IOException {
        boolean present = file.lockIfPresent();
        commits.read();
        if (commits.number == 0 || !present) {
            return 0;
        }
        if (file.fileBytes() < commits.length) {
            throw Failures.changed(
                    file.path(), "has " + file.fileBytes() + " bytes, but " + commits.length + " were written to it");
        }
        file.accept(commits.length);
        if (commits.isFormatOne() ? !endsMatch() : file.checksum() != commits.checksum) {
            throw Failures.changed(file.path(), "was edited or replaced since it was written");
        }
        return commits.number;
    }

    @Override
    public void checkHeader(OutputBuffer header) throws IOException {
        if (committed() > 0 && !file.hasHeader(header)) {
            throw new IOException(
                    file.path()
                            + " has other columns than the query now gives. Name another file, or move this one away; after retention, add --output-from now.");
        }
    }

    /**
     * Checks a commit of format 1. Its writer went on after a truncation, so a file that begins with NUL is refused.
     */
    private boolean endsMatch() throws IOException {
        int count = (int) Math.min(commits.length, END_BYTES);
        ByteBuffer end = ByteBuffer.allocate(count);
        CRC32C crc = new CRC32C();
        crc.update(file.read(end, 0, count));
        boolean startsWithHole = count > 0 && end.get(0) == 0;
        crc.update(file.read(end, commits.length - count, count));
        return !startsWithHole && (int) crc.getValue() == commits.checksum;
    }

    /** Each item is a line, and the numbers of a growing file have no gaps, so the cut is found by counting back. */
    @Override
    public boolean rollBack(long number, boolean quotesLineEnds) throws IOException {
        if (commits.isSalvaged()) {
            file.accept(startOfLastLines(commits.number - number, quotesLineEnds));
            resumesAfter = number;
        }
        return commits.isSalvaged();
    }

    private long startOfLastLines(long lines, boolean quotesLineEnds) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        long lineEnds = 0;
        boolean inQuotes = false;
        for (long end = commits.length; end > 0; end -= BLOCK_BYTES) {
            long start = Math.max(0, end - BLOCK_BYTES);
            file.read(block, start, (int) (end - start));
            for (int i = block.limit() - 1; i >= 0; i--) {
                inQuotes ^= quotesLineEnds && block.get(i) == '"';
                if (block.get(i) == '\n' && !inQuotes && lineEnds++ == lines) {
                    return start + i + 1;
                }
            }
        }
        return 0;
    }

    @Override
    public boolean open() throws IOException {
        committed();
        boolean rolledBack = file.isLocked() && resumesAfter < commits.number;
        if (rolledBack) {
            saveLinesAfterContent();
        }
        if (rolledBack || resumesAfter == 0) {
            // Commit before the file is made or cut. Otherwise a crash would leave a file that is shorter than its
            // commit, and the next start would refuse it.
            commits.write(resumesAfter, file.contentBytes(), file.checksum());
        }
        commits.forgetSalvage();
        file.lockOrCreate();
        file.cutAfterContent();
        cutsAtClose = true;
        if (force) {
            OpenFile.forceDirectoryOf(file.path());
        }
        return file.contentBytes() == 0;
    }

    /**
     * Saves the lines that are about to be cut after a salvage. The journal has lost their events, so these may be the
     * only copy.
     */
    private void saveLinesAfterContent() throws IOException {
        try (OpenFile saved = new OpenFile(commits.cutLinesPath())) {
            saved.open(CREATE, WRITE, TRUNCATE_EXISTING);
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
            for (long at = file.contentBytes(); at < commits.length; at += BLOCK_BYTES) {
                saved.write(file.read(block, at, (int) Math.min(commits.length - at, BLOCK_BYTES)));
            }
            saved.force();
            OpenFile.forceDirectoryOf(saved.path);
        }
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        file.append(bytes);
    }

    @Override
    public void flush() {}

    @Override
    public void commit(long number) throws IOException {
        if (beginCommit(number)) {
            finishCommit(number);
        }
    }

    /** Only a forced commit waits for the disk. */
    @Override
    public boolean beginCommit(long number) throws IOException {
        if (number == commits.number && file.contentBytes() == commits.length) {
            return false;
        }
        file.checkUnchanged();
        lengthToCommit = file.contentBytes();
        checksumToCommit = file.checksum();
        if (!force) {
            finishCommit(number);
        }
        return force;
    }

    @Override
    public void finishCommit(long number) throws IOException {
        if (force) {
            file.force();
        }
        cutsAtClose = false;
        commits.write(number, lengthToCommit, checksumToCommit);
        cutsAtClose = true;
        resumesAfter = number;
    }

    @Override
    public void close() throws IOException {
        try (file;
                commits) {
            if (cutsAtClose && !file.hasChanged()) {
                file.checkAtClose();
                file.cutAt(commits.length);
            }
        }
    }
}
