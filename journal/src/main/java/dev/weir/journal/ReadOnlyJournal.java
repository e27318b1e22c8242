package dev.weir.journal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The reading side of a journal. */
final class ReadOnlyJournal implements Journal {
    private final Disk disk;
    private final Layout layout;
    private final Extent extent;
    private final long sizeBytes;
    private final Set<SegmentReader> openReaders = ConcurrentHashMap.newKeySet();
    private boolean closed;

    ReadOnlyJournal(Disk disk, Layout layout, Extent extent, long sizeBytes) {
        this.disk = disk;
        this.layout = layout;
        this.extent = extent;
        this.sizeBytes = sizeBytes;
    }

    @Override
    public long firstSequence() {
        return extent.start.sequence();
    }

    @Override
    public long lastSequence() {
        return extent.lastSequence;
    }

    @Override
    public synchronized JournalReader readFrom(long sequence) {
        if (closed) {
            throw layout.closed();
        }
        var reader = new SegmentReader(disk, layout, extent, openReaders);
        reader.skipTo(sequence);
        openReaders.add(reader);
        return reader;
    }

    @Override
    public long sizeBytes() {
        return sizeBytes;
    }

    @Override
    public long append(byte[] payload, int length, boolean continued) {
        throw layout.readOnly();
    }

    @Override
    public long force() {
        throw layout.readOnly();
    }

    @Override
    public void retain(long keepFrom, long maxBytes, long maxAgeNanos) {
        throw layout.readOnly();
    }

    synchronized void close() {
        closed = true;
        openReaders.forEach(SegmentReader::close);
    }
}
