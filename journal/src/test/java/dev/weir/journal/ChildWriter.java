package dev.weir.journal;

import java.io.IOException;
import java.nio.file.Path;

/** Run as a process: appends so many records, printing every thousandth sequence, then waits for its input to end. */
final class ChildWriter {
    private ChildWriter() {}

    public static void main(String[] arguments) throws IOException {
        try (Store store = Stores.open(Path.of(arguments[0]), 200_000)) {
            Journal journal = store.journal();
            for (long left = Long.parseLong(arguments[1]); left > 0; left--) {
                byte[] payload = Fixtures.payload(journal.lastSequence() + 1);
                long sequence = journal.append(payload, payload.length);
                if (sequence % 1000 == 0) {
                    System.out.println(sequence);
                }
            }
            System.in.readAllBytes();
        } catch (JournalException e) {
            System.out.println(e.getMessage());
        }
    }
}
