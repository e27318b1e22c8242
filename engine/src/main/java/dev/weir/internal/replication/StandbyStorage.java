package dev.weir.internal.replication;

import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.nio.file.Path;
import java.util.Optional;

/** Where a standby keeps its copy. */
public interface StandbyStorage {
    Store open();

    /**
     * Replaces the journal with an empty one that begins at this record, and returns where the old records went, if there were any. No
     * store may be open.
     */
    Optional<Path> startOver(long firstSequence);

    static StandbyStorage in(Path directory) {
        return new StandbyStorage() {
            /** These files record which of the journal's rows the outputs have, so they are set aside with the journal. */
            private static final String NOTES_OF_OUTPUTS = "*.{commit,posts,keys}";

            /** The files are small because retention deletes whole ones, and a standby does not know how much its primary retains. */
            private static final int FILE_BYTES = 16 << 20;

            @Override
            public Store open() {
                if (Stores.isStartingOver(directory)) {
                    startOver(1);
                }
                return Stores.open(directory, FILE_BYTES);
            }

            @Override
            public Optional<Path> startOver(long firstSequence) {
                return Stores.startOver(directory, firstSequence, NOTES_OF_OUTPUTS);
            }
        };
    }
}
