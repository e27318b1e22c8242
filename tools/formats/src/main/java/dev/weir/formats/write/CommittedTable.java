package dev.weir.formats.write;

import java.io.IOException;

/**
 * A file that holds the latest committed table. A table is written as a draft, then committed with its checksum, and
 * then takes the file's name. After a crash between the last two steps, the next start finds the draft and renames it.
 */
final class CommittedTable implements Output.Committing {
    private final TableFile table;
    private final CommitFile commits;
    private final boolean force;
    private boolean inspected;
    private boolean draftIsCommitted;
    private long resumesAfter;

    CommittedTable(TableFile table, CommitFile commits, boolean force) {
        this.table = table;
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
        boolean present = table.shown().lockIfPresent();
        commits.read();
        if (commits.number == 0 || isCommitted(table.shown())) {
            return commits.number;
        }
        draftIsCommitted = isCommitted(table.draft());
        if (present && !draftIsCommitted) {
            throw Failures.changed(table.path, "was edited or replaced since it was written");
        }
        return draftIsCommitted ? commits.number : 0;
    }

    /** Nothing has to be cut: the file keeps its table until the next one replaces it whole. */
    @Override
    public boolean rollBack(long number, boolean quotesLineEnds) {
        if (commits.isSalvaged()) {
            resumesAfter = number;
        }
        return commits.isSalvaged();
    }

    @Override
    public boolean open() throws IOException {
        boolean empty = committed() == 0;
        if (empty) {
            table.beginTable();
            commits.write(0, 0, 0);
        } else {
            if (draftIsCommitted) {
                publish();
            } else {
                table.discardDraft();
            }
            commit(resumesAfter);
        }
        commits.forgetSalvage();
        return empty;
    }

    @Override
    public boolean replacesTables() {
        return true;
    }

    @Override
    public void beginTable() throws IOException {
        table.beginTable();
    }

    @Override
    public void write(OutputBuffer bytes) throws IOException {
        table.write(bytes);
    }

    /** Does nothing, since readers see a table only once it is committed. */
    @Override
    public void flush() {}

    @Override
    public void commit(long number) throws IOException {
        table.checkUnchanged();
        if (table.isDrafting()) {
            LockedFile draft = table.draft();
            if (force) {
                draft.force();
                OpenFile.forceDirectoryOf(table.path);
            }
            // Keep the draft even if the commit throws, since the commit may still have reached the disk.
            table.keepDraft();
            commits.write(number, draft.contentBytes(), draft.checksum());
            publish();
        } else if (number != commits.number) {
            commits.write(number, commits.length, commits.checksum);
        }
        resumesAfter = number;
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
            OpenFile.forceDirectoryOf(table.path);
        }
    }

    private boolean isCommitted(LockedFile file) throws IOException {
        if (!file.lockIfPresent() || file.fileBytes() != commits.length) {
            return false;
        }
        file.accept(commits.length);
        return file.checksum() == commits.checksum;
    }
}
