package dev.weir.journal;

/** Which records and segments a journal holds now. Any thread reads it; the writer moves its ends. */
final class Extent {
    /** The oldest kept record and its segment. */
    record Start(int segment, long sequence) {}

    volatile Start start;

    /** Written before {@link #lastSequence}, so a reader that reads that first never gets too early a segment. */
    volatile int lastSegment;

    volatile long lastSequence;

    final RecentRecords recent;

    Extent(Head head, Recovery.Tail tail, int indexEntries) {
        recent = new RecentRecords(indexEntries);
        start = new Start(head.firstSegment(), head.firstSequence());
        lastSegment = tail.segment();
        lastSequence = tail.sequence();
    }
}
