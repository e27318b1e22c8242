package dev.weir.internal.replication;

import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.nio.file.Path;
import java.util.Optional;

/** Where a standby keeps its copy. */
public interface Shelf {
    Store open();

    /** While no store is open, makes the journal an empty one that begins at this record. Returns where its records went, if it had any. */
    Optional<Path> startOver(long firstSequence);

    static Shelf in(Path directory) {
        return new Shelf() {
            /** These say what the outputs have had of the journal's rows, so they go where it goes. */
            private static final String NOTES_OF_OUTPUTS = "*.{commit,posts,keys}";

            /** A standby is not told what the primary retains, and retention deletes whole files. */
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
