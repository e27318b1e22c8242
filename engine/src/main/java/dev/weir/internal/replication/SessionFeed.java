package dev.weir.internal.replication;

import dev.weir.internal.record.RecordKind;
import dev.weir.internal.value.ByteOutput;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.util.Set;

/** Cuts a primary's records and snapshots into the data messages of one session. */
final class SessionFeed {
    /** Leaves room for the header of an item, the name of a snapshot and the checksum. */
    private static final int FULL_BYTES = Channel.MAX_MESSAGE_BYTES - 256;

    private static final int NO_RECORD = -1;

    final SnapshotFeed files;

    private final JournalReader reader;
    private long sent;
    private long appendable;

    /** How many bytes of the reader's current record have been sent, or {@link #NO_RECORD}. */
    private int offset = NO_RECORD;

    SessionFeed(Store store, LinkEnvironment environment, Set<SnapshotId> held, long last) {
        files = new SnapshotFeed(store, environment, held, last);
        reader = store.journal().readFrom(last + 1);
        sent = last;
        appendable = last;
    }

    /** The last record that has been put into a message whole. */
    long sent() {
        return sent;
    }

    /** The last record sent that is not continued. The standby appends no further, so it must get no snapshot of a later one. */
    long appendable() {
        return appendable;
    }

    /**
     * Fills a data message. Records go first, since a commit may be waiting for them. A snapshot is sent when there is no record, or when
     * it is the snapshots' turn.
     */
    void fill(ByteOutput message, long available, boolean isSnapshotsTurn) {
        int empty = message.length;
        if (isSnapshotsTurn) {
            files.fill(message, FULL_BYTES - empty);
        }
        while (message.length < FULL_BYTES && hasRecord(available) && !files.holdsRecordsBack()) {
            int length = Math.min(reader.length() - offset, FULL_BYTES - message.length);
            boolean ends = offset + length == reader.length();
            Item item = !ends ? Item.RECORD_PART : reader.isContinued() ? Item.CONTINUED_RECORD : Item.RECORD;
            item.write(message, reader.payload(), offset, length);
            files.noteRecordBytes(length);
            offset = ends ? NO_RECORD : offset + length;
            sent += ends ? 1 : 0;
            appendable = item == Item.RECORD ? sent : appendable;
        }
        if (message.length == empty) {
            files.fill(message, FULL_BYTES - empty);
        }
    }

    private boolean hasRecord(long available) {
        if (offset == NO_RECORD && sent < available && reader.next()) {
            offset = 0;
            if (RecordKind.CATALOG.isKindOf(reader.payload()) || files.hasChangeAfter(sent)) {
                files.beforeChangeAfter(sent);
            }
        }
        return offset != NO_RECORD;
    }

    void close() {
        reader.close();
        files.close();
    }
}
