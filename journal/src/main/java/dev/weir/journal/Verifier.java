package dev.weir.journal;

import dev.weir.journal.SegmentCursor.Step;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Checks every record and snapshot, going on to the next file after a problem. */
final class Verifier {
    private final Disk disk;
    private final Layout layout;
    private final PayloadCheck check;
    private final Set<String> problems = new LinkedHashSet<>();

    private Verifier(Disk disk, Layout layout, PayloadCheck check) {
        this.check = check;
        this.disk = disk;
        this.layout = layout;
    }

    static List<String> verify(Disk disk, Layout layout, PayloadCheck check) throws IOException {
        var verifier = new Verifier(disk, layout, check);
        layout.strayFile(disk.list(layout.journal())).ifPresent(verifier.problems::add);
        verifier.checkJournal();
        verifier.checkSnapshots();
        return List.copyOf(verifier.problems);
    }

    private void checkJournal() throws IOException {
        try {
            while (!readAll()) {
                // Retention has moved the start: check what it kept.
            }
        } catch (JournalException e) {
            checkEachSegment();
            problems.add(e.getMessage());
        }
    }

    /** False if a live writer's retention overtook the reading. */
    private boolean readAll() throws IOException {
        try (Store store = ReadOnlyStore.open(disk, layout)) {
            long next = store.journal().firstSequence();
            try (JournalReader reader = store.journal().readFrom(next)) {
                while (reader.next()) {
                    if (check.flaw(next, reader.payload(), reader.length()) != null) {
                        // The walk by segment can report the file and the position, which this reader cannot.
                        checkEachSegment();
                        break;
                    }
                    next++;
                }
                return true;
            } catch (JournalException e) {
                if (next >= Head.read(disk, layout).firstSequence()) {
                    throw e;
                }
                return false;
            }
        }
    }

    private void checkEachSegment() throws IOException {
        List<Integer> segments = Layout.segmentNumbers(disk.list(layout.journal()));
        if (segments.isEmpty()) {
            return;
        }
        int newest = segments.get(segments.size() - 1);
        long expected = SegmentCursor.ANY_SEQUENCE;
        try (var cursor = new SegmentCursor(disk, layout, check)) {
            while (newest > segments.get(0) && isUnused(cursor, newest)) {
                newest--;
            }
            for (int segment = segments.get(0); segment <= newest; segment++) {
                cursor.enter(segment, expected);
                expected = SegmentCursor.ANY_SEQUENCE;
                try {
                    Step step = cursor.stepToEnd();
                    if (step == Step.END) {
                        expected = cursor.expected();
                    } else if (segment < newest || step != Step.BLANK) {
                        problems.add(cursor.damage(step).getMessage());
                    }
                } catch (JournalException newerFormat) {
                    problems.add(newerFormat.getMessage());
                }
            }
        }
    }

    /** Whether the segment may be one that a writer made ahead, or was making. If it should hold records, opening says so. */
    private static boolean isUnused(SegmentCursor cursor, int segment) throws IOException {
        cursor.enter(segment, SegmentCursor.ANY_SEQUENCE);
        try {
            Step step = cursor.step();
            return step == Step.BLANK || (step != Step.RECORD && cursor.position() == 0);
        } catch (JournalException newerFormat) {
            // The walk of this segment reports it.
            return false;
        }
    }

    private void checkSnapshots() {
        var snapshots = new SnapshotFiles(disk, layout, false);
        for (SnapshotFiles.Id id : snapshots.all()) {
            try {
                // A live writer may have deleted it since the listing.
                if (!snapshots.isSound(id.series(), id.sequence())
                        && snapshots.all().contains(id)) {
                    problems.add("The snapshot " + snapshots.file(id.series(), id.sequence())
                            + " is damaged: from byte 0 to its end, it does not match its checksum and name");
                }
            } catch (JournalException e) {
                problems.add(e.getMessage());
            }
        }
    }
}
