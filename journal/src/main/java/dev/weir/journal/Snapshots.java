package dev.weir.journal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * Versioned, checksummed blobs that appear atomically. Each belongs to a series (lower-case letters, digits and
 * hyphens) and is known by the last journal record that it covers. One thread at a time for each series.
 */
public interface Snapshots {
    /** Streams a snapshot's content. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The sequences of a series' snapshots, newest first, sound or not. */
    List<Long> list(String series);

    /** Whether the snapshot is whole, by its checksum. One of a newer format is a {@link JournalException}. */
    boolean isSound(String series, long sequence);

    /** The content of a sound snapshot. */
    InputStream read(String series, long sequence);

    /** Adds or replaces a snapshot. With {@code force} it survives a power cut once this returns. */
    void write(String series, long sequence, boolean force, Content content);

    /** Removes a snapshot. */
    void delete(String series, long sequence);
}
